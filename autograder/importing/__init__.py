"""`autograder import`: an nbgrader source folder becomes an assignment. See docs/import.md."""
