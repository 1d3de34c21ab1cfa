"""What students hand in: finding it, and choosing and reading the file to grade."""
