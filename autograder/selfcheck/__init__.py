"""The student's self-check: in a terminal, in a notebook and under pytest. See docs/self-check.md."""
