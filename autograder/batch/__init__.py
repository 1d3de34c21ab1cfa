"""Grading a whole class into an output folder: results, the decisions file and the class report."""
