"""Small edits of code. `verify` makes mutants of a solution with them, and feedback finds a wrong answer's fault."""
