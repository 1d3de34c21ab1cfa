lms-total = Automatic check: { $score } of { $max_score ->
        [one] 1 point
       *[other] { $max_score } points
    }.
lms-typed = You handed in a text or a link, but no notebook (.ipynb) or script (.py). A person will look at it.
lms-provisional = This score is provisional: exercises marked with ? count as 0 until a person has looked at them. Please tell your course's staff.
lms-unfinished = Grading did not finish, so this is not your score. Hand in again, and tell your course's staff if it happens again.
lms-notes = Notes on your submission
