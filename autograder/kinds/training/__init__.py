"""A training loop on the grader's model, judged by the weights that it reaches and by what it returns."""
