"""All that needs SymPy, which is slow to import. It is given trees, and never text."""
