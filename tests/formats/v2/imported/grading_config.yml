version: 1

# The language of the feedback: en or de.
language: en

# The hidden cases of exercises that you add are drawn from this. Keep it from students.
secret_seed: the-samples-secret

# What the notebooks import. Each is loaded once for a class, and grading stops if one is missing.
libraries: [numpy]
