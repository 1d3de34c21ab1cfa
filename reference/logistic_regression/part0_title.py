from autograder.authoring import Section

title = Section(
    en="""Logistic regression

    From the sigmoid function and its proofs, through NumPy, to a trained classifier in PyTorch.
    """,
    de="""Logistische Regression

    Von der Sigmoidfunktion und den Odds (Chancen) über NumPy bis zum trainierten Klassifikator in PyTorch.
    """,
)
