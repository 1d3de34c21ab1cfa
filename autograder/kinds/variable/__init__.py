"""Exercises whose answer is a value that the student computes at top level. See docs/data.md."""
