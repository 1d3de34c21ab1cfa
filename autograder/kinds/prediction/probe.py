"""Has a function train, and predict for features whose labels stay with the judge."""

from typing import Any

from autograder.runner.probing import Call


def observe(call: Call, file: str | None = None, target: str = "") -> Any:
    """The case holds the training data, unless that is in `file`, the rows to train on, and the test features.

    Without test features, the other rows take their place.
    """
    train, rows, features = call.args
    if file:
        import pandas as pd

        table = pd.read_csv(file)
        train = table.drop(columns=target), table[target]
    if features is None:
        return call.answer(*(rows_of(part, rows) for part in train), rows_of(train[0], ~rows))
    return call.answer(*train, features)


def rows_of(table: Any, rows: Any) -> Any:
    """Of an array or a pandas object, counted from 0 again."""
    return table.iloc[rows].reset_index(drop=True) if hasattr(table, "iloc") else table[rows]
