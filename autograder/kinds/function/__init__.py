"""A function or a class, judged by what it gives on each case."""
