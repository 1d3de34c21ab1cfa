"""A chain of equalities, judged step by step."""
