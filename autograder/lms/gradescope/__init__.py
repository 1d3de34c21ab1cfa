"""Gradescope: `build` packs the autograder, and `run` is what it does with a submission."""
