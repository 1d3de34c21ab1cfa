"""A test cell of an imported nbgrader notebook."""
