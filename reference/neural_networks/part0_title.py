from autograder.authoring import Section

title = Section(
    en="""Neural networks

    From a classifier with `fit` and `predict`, through layers and an optimiser in NumPy, to networks in PyTorch.
    """,
    de="""Neuronale Netze

    Von einem Klassifikator mit `fit` und `predict` über Schichten und einen Optimierer in NumPy bis zu Netzen in
    PyTorch.
    """,
    setup="import numpy as np",
)
