"""Grading a whole class: running many submissions, the instructor's decisions, and what is written out."""
