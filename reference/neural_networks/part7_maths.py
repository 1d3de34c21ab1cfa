from autograder.authoring import Section, formula, proof

section = Section(
    en=r"""Gradients on paper

    Vectors are columns, and indices start at 1. Factors side by side, or with `@` between them, form a matrix
    product. `⊙` (`\odot`) multiplies entry by entry, and a function of a vector, such as $\sigma(z)$, works entry by
    entry too. Type plain text (`r"A^T (x - y)"`), NumPy (`r"A.T @ (x - y)"`) or LaTeX, and keep the `r`. A sum is
    `sum_k` or `\sum_{k=1}^K`, and Kronecker's $\delta_{ij}$, which is 1 for $i = j$ and 0 otherwise, is `delta_ij`.
    """,
    de=r"""Gradienten auf Papier

    Vektoren sind Spalten, und Indizes beginnen bei 1. Faktoren nebeneinander oder mit `@` dazwischen bilden ein
    Matrixprodukt. `⊙` (`\odot`) multipliziert elementweise, und auch eine Funktion eines Vektors wie $\sigma(z)$ wirkt
    elementweise. Schreiben Sie einfachen Text (`r"A^T (x - y)"`), NumPy (`r"A.T @ (x - y)"`) oder LaTeX, und lassen
    Sie das `r` stehen. Eine Summe ist `sum_k` oder `\sum_{k=1}^K`, und das Kronecker-Delta $\delta_{ij}$, das für
    $i = j$ gleich 1 und sonst 0 ist, schreiben Sie `delta_ij`.
    """,
)

logistic_gradient = formula(
    "X^T (σ(Xw) - y)/n",
    points=3,
    variables={"X": "matrix(n, d)", "w": "vector(d)", "y": "vector(n, binary)"},
    forbid=["derivative", "sum", "index"],
    en=r"""The gradient of the logistic loss

    The $n$ rows $x_i^\top$ of $X \in \mathbb{R}^{n \times d}$ have the labels $y \in \{0, 1\}^n$. With
    $p_i = \sigma(x_i^\top w)$, the loss is $L(w) = -\frac{1}{n} \sum_{i=1}^n (y_i \ln p_i + (1-y_i) \ln(1-p_i))$.
    Give $\nabla L(w)$ as a column vector, in terms of $X$, $w$, $y$, $n$ and $\sigma$. Use the matrix form, with no
    sum, index or derivative sign.""",
    de=r"""Der Gradient des logistischen Verlusts

    Die $n$ Zeilen $x_i^\top$ von $X \in \mathbb{R}^{n \times d}$ haben die Labels $y \in \{0, 1\}^n$. Mit
    $p_i = \sigma(x_i^\top w)$ ist der Verlust $L(w) = -\frac{1}{n} \sum_{i=1}^n (y_i \ln p_i + (1-y_i) \ln(1-p_i))$.
    Geben Sie $\nabla L(w)$ als Spaltenvektor an, ausgedrückt durch $X$, $w$, $y$, $n$ und $\sigma$. Verwenden Sie die
    Matrixform, ohne Summe, Index oder Ableitungszeichen.""",
)
logistic_gradient.alternative("X.T @ (1 / (1 + np.exp(-X @ w)) - y) / n")
logistic_gradient.alternative(r"-\frac{1}{n} X^\top (y - p), \text{ where } p = \sigma(Xw)")
logistic_gradient.mistake(
    "sigmoid_missing",
    "X^T (Xw - y)/n",
    en=r"That is a gradient of linear regression. Here the prediction is $\sigma(Xw)$, not $Xw$.",
    de=r"Das ist ein Gradient der linearen Regression. Hier ist die Vorhersage $\sigma(Xw)$, nicht $Xw$.",
)
logistic_gradient.mistake(
    "slope_not_cancelled",
    "X^T ((σ(Xw) - y) ⊙ σ(Xw) ⊙ (1 - σ(Xw)))/n",
    en=r"The factor $p_i (1-p_i)$ from $\sigma'$ cancels against the derivatives of the two logarithms.",
    de=r"Der Faktor $p_i (1-p_i)$ aus $\sigma'$ kürzt sich gegen die Ableitungen der beiden Logarithmen.",
)
logistic_gradient.mistake(
    "second_term_missing",
    "X^T (y ⊙ (σ(Xw) - 1))/n",
    en=r"Only the examples with $y_i = 1$ count in this. Differentiate $(1-y_i) \ln(1-p_i)$ too.",
    de=r"Darin zählen nur die Beispiele mit $y_i = 1$. Leiten Sie auch $(1-y_i) \ln(1-p_i)$ ab.",
)

SCORES = {"z": "vector(K)", "i": "index(K)", "j": "index(K)"}

softmax_jacobian = formula(
    "s_i (δ_ij - s_j)",
    points=3,
    variables=SCORES,
    definitions=["s = softmax(z)"],
    forbid=["derivative"],
    en=r"""The Jacobian of softmax

    For $z \in \mathbb{R}^K$, let $s_i = e^{z_i} / \sum_{k=1}^K e^{z_k}$. Give $\partial s_i / \partial z_j$ for all
    $i$ and $j$, with no derivative sign. You may use $s$, $z$, $\delta_{ij}$ and cases (`a if i = j else b`).""",
    de=r"""Die Jacobi-Matrix von Softmax

    Für $z \in \mathbb{R}^K$ sei $s_i = e^{z_i} / \sum_{k=1}^K e^{z_k}$. Geben Sie $\partial s_i / \partial z_j$ für
    alle $i$ und $j$ an, ohne Ableitungszeichen. Sie dürfen $s$, $z$, $\delta_{ij}$ und eine Fallunterscheidung
    (`a if i = j else b`) verwenden.""",
)
softmax_jacobian.alternative("s_i (1 - s_i) if i = j else -s_i s_j")
softmax_jacobian.alternative(r"(\operatorname{diag}(s) - s s^\top)_{ij}")
softmax_jacobian.mistake(
    "denominator_held_fixed",
    "δ_ij s_i",
    en="The sum in the denominator depends on $z_j$ too. Use the quotient rule.",
    de="Auch die Summe im Nenner hängt von $z_j$ ab. Verwenden Sie die Quotientenregel.",
)
softmax_jacobian.mistake(
    "numerator_always_varies",
    "s_i (1 - s_j)",
    en=r"That holds for $i = j$. For $i \neq j$ the numerator $e^{z_i}$ does not depend on $z_j$.",
    de=r"Das gilt für $i = j$. Für $i \neq j$ hängt der Zähler $e^{z_i}$ nicht von $z_j$ ab.",
)

cross_entropy_proof = proof(
    "∂L/∂z_j = s_j - y_j",
    model=r"∂L/∂z_j = -Σ_k y_k/s_k · s_k (δ_kj - s_j) = -y_j + s_j Σ_k y_k = s_j - y_j",
    points=4,
    variables={"z": "vector(K)", "y": "vector(K, simplex)", "j": "index(K)"},
    definitions=["s = softmax(z)", "L = -Σ_k y_k ln s_k"],
    en=r"""Softmax and cross-entropy together

    Let $s = \operatorname{softmax}(z)$ and $L = -\sum_{k=1}^K y_k \ln s_k$, where $\sum_k y_k = 1$. Prove that
    $\partial L / \partial z_j = s_j - y_j$. Write one chain of equal expressions, with no words or arrows, that starts
    with `dL/dz_j =` and shows at least one form between the two sides. You may use the rules of differentiation and
    the Jacobian of softmax. An abbreviation, such as `S = sum_k e^(z_k)`, gets a line of its own.""",
    de=r"""Softmax und Kreuzentropie zusammen

    Es seien $s = \operatorname{softmax}(z)$ und $L = -\sum_{k=1}^K y_k \ln s_k$ mit $\sum_k y_k = 1$. Beweisen Sie
    $\partial L / \partial z_j = s_j - y_j$. Schreiben Sie eine Kette gleicher Ausdrücke, ohne Wörter und Pfeile, die
    mit `dL/dz_j =` beginnt und mindestens eine Form zwischen den beiden Seiten zeigt. Sie dürfen die Ableitungsregeln
    und die Jacobi-Matrix von Softmax verwenden. Eine Abkürzung wie `S = sum_k e^(z_k)` bekommt eine eigene Zeile.""",
)
cross_entropy_proof.alternative(
    "S = sum_k e^(z_k)\ndL/dz_j = d/dz_j (ln S - sum_k y_k z_k)\n= e^(z_j)/S - y_j\n= s_j - y_j"
)
