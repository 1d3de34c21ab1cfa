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
formula-unsupported = `{ $symbol }` cannot be checked. Give one real expression, with no sum sign, integral, limit, inequality or imaginary unit.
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
formula-definition = A definition looks like `f(u) = 1/(1+u)`.
formula-too-long = It is longer than { $limit } characters. Shorten it.
formula-too-deep = It is nested more than { $limit } levels deep. Simplify it.
formula-too-complex = It is too large to be checked. Simplify it.
formula-too-many-steps = It has more than { $limit } expressions. Shorten it.
formula-number-too-long = A number in it has more than about 1200 digits. Simplify it.
