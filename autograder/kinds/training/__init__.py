"""A training loop on the grader's model, judged by the weights and losses that it produces."""
