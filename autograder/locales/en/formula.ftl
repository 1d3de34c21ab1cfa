formula-stub = your answer goes between the quotation marks

## How the answer was read

formula-read = Your answer was read as { $formula }.
formula-doubt-exponent = An exponent without brackets can be read in two ways. Write `e^(2x)` or `e^2 * x` to leave no doubt.
formula-doubt-tower = A power of a power can be read in two ways. Write `e^(x^2)` or `(e^x)^2` to leave no doubt.
formula-doubt-divisor = A product after `/` can be read in two ways. Write `1/(2x)` or `(1/2) * x` to leave no doubt.
formula-doubt-argument = A function without brackets can be read in two ways. Write `ln(a/b)` or `ln(a)/b` to leave no doubt.
formula-doubt-bare = A function without brackets can be read in two ways. Write `ln(a*b)` or `ln(a)*b` to leave no doubt.
formula-doubt-derivative = It is open how far `d/dx` reaches. Write `d/dx (a*b)` or `(d/dx a) * b` to leave no doubt.
formula-doubt-comma = A comma in a logarithm was read as coming before the base. For a decimal, write a point there.
formula-doubt-thousands = A comma between digits was read as a decimal comma. Write thousands without a separator.
formula-doubt-scientific = A number like `2e+3` was read as 2000. For Euler's number, write `2*e + 3`.
formula-doubt-mixed = A whole number before a fraction can be a mixed number or a factor. Put `+` or `*` between them to leave no doubt.
formula-doubt-sum = It is open how far the sum sign reaches. Put brackets around what is summed.
formula-doubt-list = A comma between digits can part two entries or be a decimal comma. Put a space after it, or write a point.
formula-doubt-row = `X_i` can be a row or a column vector. Write `X_{"{"}i,:{"}"}` for the row, or `x_i` for the same entries as a column.
formula-doubt-axis = One index on a matrix can pick a row or a column. Write `X[i, :]` or `X[:, j]` to leave no doubt.
formula-doubt-star = Between square matrices, `*` can be read in two ways. Write `A @ B` or `A ⊙ B` to leave no doubt.
formula-doubt-dot = Between vectors, `·` can be read in two ways. Write `a^T b` or `a ⊙ b` to leave no doubt.
formula-doubt-bars = Single bars around a vector or matrix can be read in several ways. Write `abs(…)`, `norm(…)` or `det(…)` to leave no doubt.
formula-doubt-name = Letters that spell a function's name were read as that function. For a product, put `*` between them.

## The value

formula-proved = That is right: it was proved equal to the solution.
formula-agrees = That is right: it equals the solution at all { $count } points tried, to more than 30 digits.
formula-right = That is right: it equals the solution to more than 30 digits.
formula-right-float = That is right, up to the rounding of Python's floats.
formula-undecided = It could not be decided whether this equals the solution, so a person needs to look. A simpler form of your answer may settle it.
formula-overflow = A number in it is too large to be worked out. Simplify it.
formula-wrong-value = That is not the right value.
formula-counterexample = At { $point } yours is { $own }, but it should be { $due }.
formula-differs-slightly = At { $point } yours is close to the right value, but not equal to it.
formula-differs-at = At { $point } yours does not have the right value.
formula-unreal = That has no real value. Look for a division by 0, or a root or logarithm of a negative number.
formula-unreal-at = At { $point } yours has no real value, but the solution has. Look for a division by 0, or a root or logarithm of a negative number.
formula-false-part = The last expression is right, but it is not equal to { $part }, which stands before it.
formula-sign = Only the sign is wrong. Look for a minus that was lost or added.
formula-factor = Your answer is off by a constant factor. Look for a number that was lost or added, such as an inner derivative.
formula-constant = Your answer has no variable in it, but a formula is asked for. Type it between quotation marks.
formula-rounded = Your answer has a decimal in it. If that is a rounded number, use the exact fraction or constant.

## The form

formula-wrong-form = The value is right, but the form is not.
formula-forbid-function = The answer may not use `{ $name }`. Write it out or rewrite the expression without it.
formula-require-function = The answer must be expressed by `{ $name }`.
formula-forbid-derivative = The answer may not have a derivative sign. Carry out the derivative.
formula-require-derivative = The answer must be written with a derivative sign.
formula-forbid-decimal = The answer may not have decimals. Use fractions.
formula-require-decimal = The answer must be written with a decimal.
formula-forbid-number = The answer must show the calculation, not only its result.
formula-require-number = The answer must be a single number or fraction. Work it out.
formula-forbid-fraction = The answer may not be a single fraction. Split it up.
formula-require-fraction = The answer must be a single fraction. Use a common denominator.
formula-forbid-expanded = The answer may not be multiplied out.
formula-require-expanded = The answer must be multiplied out.
formula-forbid-factored = The answer may not be a product of brackets.
formula-require-factored = The answer must be written as a product of factors.

## What cannot be read

formula-unreadable = The answer could not be read.
formula-unreadable-at = The text could not be read at character { $position }, marked ▶ here: `{ $excerpt }`
formula-malformed = The answer did not arrive in a form that can be checked. Type it as a string.
formula-empty = There is no formula in it.
formula-raw-string = Python has turned a backslash and the letter after it into a control character. Put an `r` before the opening quotation mark, as in `r"\sigma(x)"`.
formula-tuple = Without quotation marks, Python reads a comma as a list of two numbers (a tuple). Write a decimal as `1.5` or as `"1,5"`.
formula-type = It is of type `{ $name }`. Give one formula as a string, a number or a SymPy expression.
formula-not-finite = It is `{ $value }`, which is not a real number.
formula-unknown-name = `{ $name }` has no meaning here. The variables of this exercise are: { $variables }.
formula-unknown-name-in-value = `{ $name }` has no meaning here. The answer is a number, with no variable or word in it.
formula-unknown-function = The function `{ $name }` is not known here.
formula-misspelt = `{ $name }` has no meaning here. Did you mean `{ $suggestion }`?
formula-symbol = `{ $symbol }` cannot stand here. Remove it, or check what comes before it.
formula-approximately = An exact answer is asked for. Leave out the approximation.
formula-dots = Dots leave something out, and that cannot be checked. Write it in full, and a repeating decimal as a fraction.
formula-unsupported = `{ $symbol }` cannot be checked. Give one real expression, with no inequality, ± or imaginary unit.
formula-unopened = This `{ $symbol }` closes a bracket that was never opened.
formula-unclosed = This bracket is never closed: a `{ $symbol }` is missing.
formula-comma = A comma or semicolon cannot stand here. A decimal comma has digits directly on both sides.
formula-operand-missing = A number, a variable or a bracket is missing here.
formula-two-numbers = Two numbers follow each other. Put an operator such as `*` between them.
formula-number-after-name = Do you mean `{ $name }^{ $number }` or `{ $name }*{ $number }`? Write the operator.
formula-argument-missing = `{ $name }` lacks its argument. Put it in brackets after the name.
formula-arguments = `{ $name }` does not take these arguments. If a comma is meant as a decimal comma, write a point.
formula-inverse = The exponent -1 on a function's name may mean its inverse or its reciprocal. Name the inverse, or write `1/f(x)`.
formula-which-variable = The prime does not say by which variable to differentiate. Write `d/dx (...)`.
formula-derivative-sign = This `d` is no variable here and no complete derivative sign. Write a derivative as `d/dx (...)`.
formula-no-derivative = The derivative of `{ $name }` is not supported. Write it another way.
formula-arrow = `{ $symbol }` joins statements, but only equal expressions can be checked. Join them with `=`.
formula-separate-equations = It has separate equations: a line starts with something other than what the line before it ended with. Work from one side only, all the way to the other.
formula-definition = A definition looks like `f(u) = 1/(1+u)` or `S = e^x + e^y`.
formula-too-long = It is longer than { $limit } characters. Shorten it.
formula-too-deep = It is nested more than { $limit } levels deep. Simplify it.
formula-too-complex = It is too large to be checked. Simplify it.
formula-too-many-steps = It has more than { $limit } expressions. Shorten it.
formula-number-too-long = A number in it has more than about 1200 digits. Simplify it.

## Vectors and matrices

formula-counterexample-entry = At { $point }, entry { $entry } of yours is { $own }, but it should be { $due }.
formula-counterexample-slope = At { $point } the derivative of yours is { $own }, but it should be { $due }.
formula-agrees-sizes = That is right: it equals the solution at all { $count } points tried, at several sizes, to more than 30 digits.
formula-wrong-entries = Not all of its entries are right.
formula-wrong-shape = Your answer has the shape { $own }, but the solution has the shape { $due }. Vectors are columns, and a number counts as 1×1.
formula-shapes-product = The shapes do not fit: { $left } is { $left_shape } and { $right } is { $right_shape }. A matrix product needs as many columns on the left as rows on the right.
formula-shapes-columns = The shapes do not fit: { $left } is { $left_shape } and { $right } is { $right_shape }, since vectors are columns. Write `a^T b` for the inner product, `a b^T` for the outer one, and `a ⊙ b` to multiply entry by entry.
formula-shapes-sum = The shapes do not fit: { $left } is { $left_shape } and { $right } is { $right_shape }, so they cannot be added or subtracted.
formula-shapes-elementwise = The shapes do not fit: { $left } is { $left_shape } and { $right } is { $right_shape }, so they cannot be combined entry by entry.
formula-shapes-square = { $part } is { $part_shape }, but only a square matrix has an inverse, a trace, a determinant or a diagonal.
formula-shapes-number = { $part } is { $part_shape }, but a single number is needed in its place.
formula-shapes-vector = `{ $name }` needs a vector or an index to run over, but { $part } is a single number.
formula-size-open = It is not clear how far a sum runs, or how large an `I` or a vector of ones is. Give the sum its limits, or write `I_n`.
formula-index-open = It is not clear over which index a sum runs. Write it below the sign, as in `sum_i`.
formula-index-count = { $part } is { $part_shape }, so it does not take that many indices.
formula-index-range = The index { $index } runs up to { $size }, which does not fit its place in { $part }: that is { $part_shape }.
formula-index-zero = Indices start at 1 here, not at 0.
formula-index-unbound = The index { $name } has no value here: no sum runs over it.
formula-not-a-vector = `{ $name }` is a single variable here, so a sum cannot run over its subscript. For that, it would have to be declared as a vector.
formula-ragged = The rows of this matrix are not all of the same length.
formula-limits = The limits of this sign could not be read. Write them as in `sum_(i=1)^n`, `int_0^1` or `lim_(x->0)`.
formula-differential = This integral does not say by which variable. End it with `dx`.

## What may be right, but cannot be checked

formula-for-a-person = It may be right all the same, so a person will need to look. Write it in the notation of the sheet to have it checked at once.
formula-unknown-command = The checker does not know `{ $name }`.
formula-tensor = The derivative of { $part } by { $by } has more than two indices. Write it entry by entry.
formula-block = { $part } is no single number, and a matrix made of blocks cannot be checked.
formula-matrix-norm = This norm of the matrix { $part } cannot be checked. For the root of the sum of squares, write the subscript `F`.
formula-forbid-sum = The answer may not have a sum or product sign. Work it out, or use the matrix form.
formula-require-sum = The answer must be written with a sum or product sign.
formula-forbid-integral = The answer may not have an integral sign. Work the integral out.
formula-require-integral = The answer must be written as an integral.
formula-forbid-limit = The answer may not have a limit sign. Work the limit out.
formula-require-limit = The answer must be written as a limit.
formula-forbid-index = The answer may not have indices. Write it with whole vectors and matrices.
formula-require-index = The answer must be written entry by entry, with indices.

## Likely causes

formula-cause-transposed = This is the transpose of what it should be: rows and columns are swapped.
formula-cause-order = The factors of { $part } are in the wrong order. In a matrix product the order matters.
formula-cause-transpose = A transpose is missing or misplaced in { $part }.
formula-cause-product = { $part } uses the wrong kind of product. Side by side means the matrix product, and `⊙` multiplies entry by entry.
formula-cause-identity = A number added to a matrix goes to every entry. For the diagonal alone, { $part } needs the identity `I`.
formula-cause-diag = { $part } is a vector, but a diagonal matrix is needed in its place: `diag(…)` makes one.
formula-cause-mean-missing = A factor { $factor } is missing. Is it a mean or a sum that is wanted here?
formula-cause-mean-extra = There is a factor { $factor } too many. Is it a mean or a sum that is wanted here?
formula-cause-size = { $own } stands where another size belongs. Check what is being counted.
formula-cause-sum-missing = A sum is missing: these are the terms, but they are not added up.
formula-cause-sum-limits = The limits of { $part } are wrong, so that a term is lost or added.
formula-cause-indices = The two indices of { $part } are swapped.
formula-cause-index = { $part } has the wrong index.
formula-cause-diagonal-only = This holds only in the case { $case }. Work out the other case too; `δ_ij` joins the two in one formula.
formula-cause-inner = An inner derivative is lost. By the chain rule, the derivative of { $part } is a factor too.
formula-cause-one-sign = A single sign is wrong, in { $part }.
formula-cause-term-factor = The term { $part } is off by a constant factor.
formula-cause-whole-array = This is the whole vector or matrix, and it is right. But the task asks for one entry of it, with indices.
formula-cause-slip = Look at { $part }: a small change there makes your formula right.
