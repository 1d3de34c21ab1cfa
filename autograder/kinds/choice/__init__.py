"""A question with options to choose from. Its key is in no release."""
