class-worker-died = The grader stopped while it was working on your submission. That is not your fault, and a person will look at it.

class-title = Class report
class-empty = Nobody has handed in yet.
class-submissions = Submissions
class-mean = Mean score
class-median = Median score
class-of = of { $max }
class-more = and { $count } more

class-open = Needs a person
class-open-none = Nothing is waiting for a person.
class-open-how = These students have no final score yet.
class-open-command = Settle each case at the tutor's desk:
class-status-review = undecided
class-status-grader_error = grader error
class-all-exercises = all exercises
class-kept = The last regrade failed for these students, so their earlier results stand. The next run tries again.
class-untimed = { $count ->
        [one] For one student
       *[other] For { $count } students
    } the time of submission is unknown, so nothing was deducted.

class-distribution = Score distribution
class-distribution-note = Students by share of the maximum. Scores that still need a person are left out.
class-bin = { $low } to { $high } %: { $count }

class-exercises = Pass rate by exercise
class-exercise = Exercise
class-outcomes = Outcomes
class-pass-rate = Passed
class-mean-points = Mean points
class-outcome-passed = passed
class-outcome-partial = partly right
class-outcome-wrong = wrong, crashed or over a limit
class-outcome-missing = not attempted
class-outcome-open = needs a person

class-mistakes = Commonest named mistakes
class-mistakes-none = No known mistake was found.
class-behaviours = Wrong answers without a name
class-behaviours-note = Answers that behave alike on the test cases, or that the same edit mends, are grouped. A large group is likely a misconception: add its example to the reference as a known mistake with a hint, and grade again.
class-behaviours-none = There are none to group.
class-groups-cut = These are the largest { $shown } of { $count } groups.
class-count = { $count ->
        [one] 1 student
       *[other] { $count } students
    }

class-students = Students
class-student = Student
class-score = Score
class-passed = Exercises passed
class-remarks = Remarks
class-filter = Find a student
class-late = { $days ->
        [one] 1 day late
       *[other] { $days } days late
    }
class-time-unknown = time unknown
class-ungraded-missing = nothing handed in
class-ungraded-queued = being graded
class-as-read = Each is quoted in the words that the students read.
class-by-tutor = override
class-alike = Submissions that are alike
class-alike-note = These pairs share what is rare in this class, the most striking first. That can be chance, or teamwork that you allow: it is a lead to look into, and changes no score.
class-alike-none = No two submissions share anything rare.
class-alike-count = { $count ->
        [1] 1 exercise
       *[other] { $count } exercises
    }
class-alike-code = the same code
class-alike-behaviour = the same wrong results
class-alike-words = the same words
class-alike-sharers = { $count ->
        [2] only these two
       *[other] { $count } in the class
    }
class-repair = An edit that makes it pass
