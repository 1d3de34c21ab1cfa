version: 1
secret_seed: the-samples-secret
libraries: [numpy]
