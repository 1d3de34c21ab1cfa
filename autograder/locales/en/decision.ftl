decision-override = **A tutor gave this answer { $score } of { $max ->
        [one] 1 point
       *[other] { $max } points
    }.** This replaces the automatic check, whose findings follow.
decision-settled = **A tutor looked at this answer and gave it { $score } of { $max ->
        [one] 1 point
       *[other] { $max } points
    }.**
decision-total = **A tutor set your total to { $score } of { $max ->
        [one] 1 point
       *[other] { $max } points
    }.** This replaces the sum of the exercises below.
decision-comment = The tutor's comment: { $comment }
decision-item = **{ $sign }{ $points }** { $comment }
decision-file = You handed in several versions. A tutor chose `{ $file }` as the one that counts.
decision-extension = Your deadline was extended to { $deadline }.
decision-on-time = You handed in on time ({ $submitted }).
decision-time-unknown = The deadline was { $deadline }. The grader was not told when you handed in, so nothing was deducted.
decision-late = You handed in at { $submitted }, after the deadline of { $deadline }. Nothing was deducted.
decision-late-deduction = You handed in at { $submitted }, after the deadline of { $deadline }. That counts as { $days ->
        [one] one day
       *[other] { $days } days
    } late and costs { $percent } % of your score: **{ $deduction } of the { $earned ->
        [one] 1 point
       *[other] { $earned } points
    }** that you earned.
decision-sealed = Your answer is recorded. Its points are added after the deadline, and the last answer that you hand in by then counts.
decision-sealed-first = This is the answer that you gave first. It counts in every attempt, since its result is shown at once.
decision-sealed-last = This is your last answer before the deadline, or else your first one after it. It counts in every attempt.
