check-damaged = `{ $file }` is damaged. Download it again with the assignment's other files.
check-incompatible = `{ $file }` was made with sigmagrade { $made_with }, and your version { $installed } cannot read it. Install the wheel that came with the assignment: `python -m pip install sigmagrade-{ $made_with }-py3-none-any.whl`. In Jupyter, then restart the kernel.
check-no-release = There is no `checks.json` in `{ $folder }`. Keep your file in the assignment's folder, with the files that came with it, and run the check there.
check-no-file = There is no file `{ $file }`.
check-not-code = `{ $file }` is neither a notebook (.ipynb) nor a script (.py).
check-one-file = Only one file can be checked at a time, but you named several: { $files }.
check-no-code = There is no notebook (.ipynb) or script (.py) in `{ $folder }`.
check-no-exercise = `{ $name }` is not an exercise of this assignment. These are: { $known }.
check-near-exercise = `{ $name }` is not an exercise of this assignment. Did you mean `{ $near }`?
check-language = `AUTOGRADER_LANG` and `lang` take `de` or `en`, not `{ $language }`.
check-untouched = No answer is filled in yet in { $files }. If you have written one, save the file.
check-choose = To check one of them, name it: `autograder check FILE`.
check-foreign-library = You import `{ $name }`, which grading may not have. You can rely on Python's standard library and on { $libraries }.
check-not-installed = The course's library `{ $name }` is not installed on this computer, so answers that need it fail here. Install it with pip.
check-helper = You import your own file `{ $file }`. Hand it in too.
check-total = { $passed } of { $count } passed, { $score } of { $total ->
        [one] 1 point
       *[other] { $total } points
    }.
check-hidden-too = Grading also tries further cases of the same kinds.
check-watching = { $time } · Save your file to check again. Ctrl-C ends this.
check-starting = Loading the course's libraries …
check-namespace = Give the check your variables, like this: `autograder.check("{ $name }", globals())`.
check-not-run = `{ $name }` has no answer yet. Fill it in, run its cell, and then run this one again.
check-reused = The name `{ $name }` no longer holds your answer, because this line reused it: `{ $line }`. Choose another name there, and run your answer's cell again.
check-reused-on-purpose = If that line is meant to be your answer, restart the kernel and run the cells again.
check-reused-somewhere = The name `{ $name }` holds a value of type `{ $type }`. If you have reused it for something else, choose another name there, and run your answer's cell again.
check-saved-lacks = This answer uses `{ $name }`, which your saved notebook does not define. Grading runs the saved notebook afresh: put the definition in a cell, and save.
check-saved-later = Your saved notebook defines `{ $name }` again further down, in cell { $cell }. Grading takes that one, not the one that was checked here.
check-cell-failed = The cell with `{ $name }` failed when you last ran it, so Python does not have that answer. Mend the error, and run the cell again:
check-later = Answered, and scored after you hand in: { $count }.
check-save-text = No text for `{ $name }` was found in your saved notebook. Write it below the task, save, and run this again.
