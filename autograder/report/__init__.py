"""Results in words: as plain text and as HTML, in either language."""
