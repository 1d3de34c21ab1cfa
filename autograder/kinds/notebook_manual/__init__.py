"""A manually graded cell or a task of an imported nbgrader notebook."""
