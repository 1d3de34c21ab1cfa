"""A package, so that the shared service ends with these tests and not with the whole run."""
