version: 1

# The language of sheets and feedback: en or de.
language: en

# The hidden cases are drawn from this. Keep it from students.
secret_seed: "published-example-seed"

# What students may rely on. Grading stops if one is missing. Add torch, sympy or scipy when you need them.
libraries: [numpy]

limits:
  cpu_seconds: 3
  memory_mb: 1024
