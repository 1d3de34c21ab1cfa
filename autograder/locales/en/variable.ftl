variable-right = The value is right.
variable-not-a-value = `{ $name }` must hold the result itself, but it is of type `{ $type }`. Compute the value and assign it: `{ $name } = …`.
variable-unclear = Your file gives `{ $name }` several values, and it is unclear which one is your answer. Compute it under its own exercise, and use other names for other things.
variable-statement-failed = A statement that this answer may need ends in an error:
variable-live = This is what `{ $name }` holds now. If a later cell has changed it, run its own cell again: grading takes it from there.
variable-type-number = `{ $name }` must be a single number or truth value, but it is of type `{ $type }`.
variable-type-text = `{ $name }` must be a string, but it is of type `{ $type }`.
variable-type-array = `{ $name }` must be an array or a list, but it is of type `{ $type }`.
variable-type-dict = `{ $name }` must be a dict, but it is of type `{ $type }`.
variable-type-set = `{ $name }` must be a set, but it is of type `{ $type }`.
variable-type-series = `{ $name }` must be a pandas Series, but it is of type `{ $type }`.
variable-type-dataframe = `{ $name }` must be a pandas DataFrame, but it is of type `{ $type }`.
variable-type-other = `{ $name }` must be of another type, but it is of type `{ $type }`.
variable-columns-missing = These columns are missing: `{ $columns }`.
variable-columns-extra = These columns do not belong there: `{ $columns }`.
variable-columns-twice = A column is there more than once.
variable-old-index = `reset_index()` keeps the old index as a column, unless you pass `drop=True`.
variable-column-order = The entries are right, but the columns are in another order than the task asks for.
variable-row-order = The entries are right, but they are in another order than the task asks for.
variable-shape = The shape is `{ $actual }`, but it should be `{ $expected }`.
variable-too-few = There are too few { $axes ->
        [2] rows
       *[1] entries
    }: yours has { $count }. Is a condition too strict, or was too much dropped?
variable-too-many = There are too many { $axes ->
        [2] rows
       *[1] entries
    }: yours has { $count }.
variable-gaps = There are missing values (NaN) where there should be none. Methods such as `dropna` and `fillna` return a new object, so assign their result.
variable-nan = Your value is NaN. That comes from an undefined step such as 0/0 or the mean of nothing, or from a missing value in what you compute with.
variable-duplicates = Some rows are there more than once.
variable-index-not-reset = The entries are right, but the index should count from 0. Filtering and sorting keep the old row labels: see `reset_index(drop=True)`.
variable-index-lost = The entries are right, but the index only counts from 0. Keep the rows' own labels.
variable-index = The entries are right, but their labels in the index are not.
variable-columns-differ = The shape is right, but there are wrong entries in: `{ $columns }`.
variable-differs = `{ $name }` is of the right type, but its value is not right.
variable-as-text = There are strings where there should be numbers. Convert them, as with `pd.to_numeric`.
variable-exact-text = Capitals and spaces count.
variable-rounded = If you have rounded the result or typed it in, assign the computed value instead.
variable-percent = This is in per cent. The task asks for a share.
variable-share = This is too small by a constant factor. Does the task ask for per cent?
variable-wrong_sign = The sign is wrong.
variable-complement = This belongs to the opposite case. Check which way round your condition is.
variable-transposed = Rows and columns are swapped.
variable-extra_axis = The numbers are right, but they are wrapped in an extra axis of length 1. Take them out, as with `.item()` or `.squeeze()`.
variable-rule-rows = { $counts ->
        [yes] The order of the rows counts.
       *[no] The rows may be in any order.
    }
variable-rule-columns = { $counts ->
        [yes] The order of the columns counts.
       *[no] The columns may be in any order.
    }
variable-rule-plain-index = The index must count from 0.
variable-rule-index = The labels in the index count, so do not reset it.
variable-rule-unrounded = Round only if the task says so.
