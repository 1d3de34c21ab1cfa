"""Adds up the output folders of a term, by person."""
