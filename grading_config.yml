version: 1
language: de

# The hidden cases are drawn from this. It is published, so replace it before you grade for real.
secret_seed: published-example-seed

# What students may rely on. Grading stops if one is missing.
libraries: [numpy, scipy, sympy, torch]

limits:
  cpu_seconds: 3
  memory_mb: 1024

assignments:
  logistic_regression:
  logistic_regression_lab:
    libraries: [matplotlib, pandas]
  neural_networks:
  xor_network:
