"""The tutor's desk: one page for all that needs a person, over an output folder or the LTI service's database."""
