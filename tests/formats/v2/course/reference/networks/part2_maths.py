from autograder.authoring import formula, proof

largest_rate = formula(
    "1/a",
    points=1,
    variables={"a": "positive"},
    en="The largest rate\n\nBelow which rate does gradient descent on $a w^2$ converge?",
)
largest_rate.mistake("one_step_rate", "1/(2a)", en="That rate arrives in one step. Larger ones converge too.")

tanh_is_odd = proof(
    "tanh(-x) = -tanh(x)",
    model="tanh(-x) = (e^-x - e^x)/(e^-x + e^x) = -(e^x - e^-x)/(e^x + e^-x) = -tanh(x)",
    points=2,
    variables={"x": "real"},
    definitions=["tanh(u) = (e^u - e^-u)/(e^u + e^-u)"],
    intermediate=False,
    en="The symmetry of tanh\n\nProve $\\tanh(-x) = -\\tanh(x)$ from the definition.",
)
