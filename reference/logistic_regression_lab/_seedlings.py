"""Writes the lab's tables. The seedlings are invented: run this file to make them again."""

from pathlib import Path

import numpy as np
import pandas as pd


def seedlings(rng, count):
    water, light = rng.uniform(10, 90, count).round(), rng.uniform(2, 14, count).round(1)
    chance = 1 / (1 + np.exp(-(0.14 * (water - 48) + 0.9 * (light - 8))))
    return pd.DataFrame(
        {"water": water, "light": light, "survived": (rng.random(count) < chance).astype(int)}
    )


def as_noted_down(rng, table):
    """With gaps, with words for the labels, and with some pots entered twice."""
    table = table.assign(survived=table["survived"].map({0: "no", 1: "yes"}))
    table.insert(0, "pot", np.arange(101, 101 + len(table)))
    for column in ("water", "light"):
        table.loc[rng.choice(len(table), 9, replace=False), column] = np.nan
    return pd.concat([table, table.sample(8, random_state=rng)]).sort_values("pot")


if __name__ == "__main__":
    rng, folder = np.random.default_rng(7), Path(__file__).parent
    as_noted_down(rng, seedlings(rng, 400)).to_csv(folder / "seedlings.csv", index=False)
    seedlings(rng, 300).to_csv(folder / "last_year.csv", index=False)
    seedlings(rng, 800).to_csv(folder / "next_year.csv", index=False)
