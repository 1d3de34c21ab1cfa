code-all-cases = the test cases
code-passed = Right in every case.
code-differs = Here is a case that goes wrong:
code-raises = Here is a case that ends in an error:
code-hidden = Your answer fails on hidden cases, which are like the public ones but with other numbers. It has to work for every input that the task allows.
code-hidden-raises = Your answer raises `{ $type }` on hidden cases, which are like the public ones but with other numbers. It has to work for every input that the task allows.
code-shapes = The result should have the shape `{ $expected }`, but yours has `{ $actual }`.
code-first-difference = The first difference is at `{ $index }`: yours is { $actual }, but it should be { $expected }.
code-changed = After the call, the caller's `{ $name }` holds other values than before.
code-plot = Your function beside the right one
code-ready_made = Your answer calls the ready-made `{ $name }`, itself or through another function. This exercise asks you to write it yourself.
code-follow_through = **Follow-through error:** this answer is wrong only because it uses your `{ $name }`. That mistake has already cost you points there, so it costs none here. Mend `{ $name }`, and this one will pass too.
code-uses-wrong-answer = This answer uses your `{ $name }`, which is not right yet. Mend that first.
code-changes_input = The values are right, but your function changes the caller's `{ $name }`. Operators such as `-=` and `*=`, and assigning to elements, work in place: compute a new array instead.
code-no_return = Your function returns nothing. Hand the result back with `return`.
code-prints_result = Your function prints but returns nothing. `print` only shows a value; `return` hands it to the caller.
code-wrong_type = Your function should return numbers, but it returns a value of type `{ $type }`.
code-scalar_only = Your function works for a single number but not for an array. The `math` module and `if` look at one number only; NumPy's functions work element by element.
code-array_only = Your function works for arrays but not for a single Python number, which has no `.shape`, length or indices.
code-one_dimension_only = Your function works for a vector but not for an array with more dimensions. A loop over a matrix gives whole rows, not numbers.
code-overflow = Your formula is right for moderate inputs, but not for large ones: an intermediate value overflows to infinity or underflows to 0, and the result is no longer a number. Rewrite it so that this cannot happen.
code-not_finite = Your formula is right in general, but in a special case it gives no number: think of $0/0$, $\ln 0$ or the mean of nothing. Treat that case separately.
code-transposed = The values are right, but rows and columns are swapped.
code-wrong_shape = The values are right, but their shape is not. Look for a step that flattens the array or adds an axis.
code-summed = You add all elements up into one number, but the result should keep an axis. Look at the shape that is expected.
code-averaged = You average all elements into one number, but the result should keep an axis. Look at the shape that is expected.
code-not_averaged = You return one value for each sample, but the task asks for their mean.
code-not_summed = You return one term for each sample. The terms are right, but they still have to be added up.
code-wrong_sign = Your result is exactly the negative of the right one. Check the signs.
code-constant = Your function gives the same value whatever its input is.
code-constant_factor = Your result is always { $factor } times the right one. Look for a missing or an extra constant factor.
code-constant_offset = Your result is always off by { $offset }. Look for a missing or an extra constant term.
code-integer_result = Your results are cut down to whole numbers. The array that holds them has an integer type; `np.vectorize` takes that type from the first result.
code-imprecise = Your results are close, but not within { $tolerance }. Look for rounding, a rounded constant, or a small number added for safety.
code-levels_off = Your function is right for ordinary inputs, but it stops short of the most extreme results. Look for clipping, or a small number added for safety.
code-step = The step `{ $label }` is not right.
code-step-likewise = These steps fail for the same reason: `{ $labels }`.
code-step-follows = **Follow-through error:** `{ $labels }` is right in itself, and goes wrong only because of `{ $cause }`. That costs no points a second time. Mend `{ $cause }`, and this will pass too.
code-about-part = About `{ $part }`:
code-wrong-part = The part `{ $part }` is not right.
code-lengths = The length should be { $expected }, but yours is { $actual }.
code-types = It should be of type `{ $expected }`, but yours is of type `{ $actual }`.
code-labels-missing = These { $what ->
        [columns] columns
        [index] row labels
        [keys] keys
       *[members] elements
    } are missing: `{ $labels }`.
code-labels-extra = These { $what ->
        [columns] columns
        [index] row labels
        [keys] keys
       *[members] elements
    } should not be there: `{ $labels }`.
code-labels-order = The { $what ->
        [columns] columns
        [index] row labels
        [keys] keys
       *[members] elements
    } should be these, once each and in this order: `{ $labels }`.
code-other_type = Your result is of type `{ $type }`, but the task asks for the type `{ $expected }`.
code-wrong_labels = The values are right, but their labels are not. Look at the names of the columns and at the index.
code-wrong_order = The parts of your result are right, but they come in another order than the task gives.
code-inexact_whole_number = The result is a whole number and must be exact, but yours has passed through a float, which holds only about 16 digits. Stay with integers: `/` gives a float, `//` does not.
code-not_in_place = The caller's `{ $name }` is still as it was, but the task asks you to update it in place. `a = a - b` only gives the name a new array; `a -= b` changes the array itself.
code-gradient-wrong = The gradient with respect to `{ $name }` is wrong.
code-gradient-shape = The gradient with respect to `{ $name }` must have the shape of `{ $name }`, and yours does not.
code-gradient-fits = The gradient with respect to `{ $name }` is wrong, but finite differences show that it fits your own forward pass. So mend the forward pass first, and then carry the change over to the gradient.
code-gradient-misfits = The gradient with respect to `{ $name }` is wrong, and does not fit your own forward pass either: when `{ $name }` moves a little, your output changes by another amount than this gradient predicts.
code-gradient-likewise = The same holds for `{ $names }`.
code-parameter_order = Your parameters are in another order than the sheet's. The arguments come by position, as `{ $parameters }`.
code-path_without_return = For some inputs your function reaches its end without meeting a `return`, and so gives `None`. Follow the case below through your loops and conditions.
code-logarithm_base = Your results differ from the right ones by the factor between two logarithms. Check the base of yours, and then the sign.
