page-title = Feedback
page-of-points = of { $total ->
        [one] 1 point
       *[other] { $total } points
    }
page-provisional = Provisional: a person has yet to look at it.
page-overview = Exercises
page-tally = { $passed } of { $count } exercises passed
page-your-answer = Your answer
page-part-credit = No check passes, but the answer is close enough to earn { $score } of { $max ->
        [one] 1 point
       *[other] { $max } points
    }.
page-tried = Checked
page-call = Call
page-expected = Expected
page-actual = Yours
page-printed = Printed
page-place-line = Line { $line }
page-place-cell = Cell { $cell }, line { $line }
page-place-file = { $file }, line { $line }
page-mark-start = start
page-mark-ok = right step
page-mark-false = false step
page-mark-gap = step missing
page-mark-undecided = undecided
page-mark-passed = passed
page-mark-failed = failed
page-mark-not_run = not run
page-curve-student = yours
page-curve-reference = right
page-curve-optimum = optimum
page-picture = The figure that your code drew
