"""Exercises that are scored by a metric on a hidden test set. See docs/data.md."""
