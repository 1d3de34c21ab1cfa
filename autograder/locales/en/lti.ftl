## Getting in

lti-index-title = sigmagrade is running
lti-index = Open the assignment in your learning platform to get here.
lti-refused-title = That did not work
lti-launch-again = You are not signed in here, or no longer. Open the assignment again in your learning platform.
lti-launch-refused = The sign-in could not be verified. Open the assignment again in your learning platform. If this keeps happening, pass this reason on to your instructor: `{ $reason }`
lti-lms-declined = Your learning platform did not sign you in. Log in there, and open the assignment again.
lti-keys-unreachable = The sign-in could not be verified, because your learning platform did not give us its keys. Try again in a minute.
lti-unknown-platform = This learning platform is not registered here, or not unambiguously. Its operator needs to know: issuer `{ $issuer }`, client id `{ $client }`.
lti-unknown-deployment = This installation of the tool has not been let in. The operator of sigmagrade can do that with `autograder serve allow`, for platform `{ $platform }` and deployment `{ $deployment }`.
lti-no-role = Only the students and instructors of this course can open the assignment.
lti-only-instructors = Only instructors can do this.
lti-only-students = Only students can hand in. To try it out, use your learning platform's student view.
lti-no-assignment = This link leads to no assignment. Please tell your instructor.
lti-name-assignment = This link names none of the course's assignments. Edit the activity and select its content, or give it the custom parameter `assignment=NAME`. The names are: { $names }.
lti-form-expired = This form is no longer valid, and nothing was saved. Open the assignment again in your learning platform.
lti-other-person = Nothing was handed in or saved: another person has signed in with this browser since you opened the page. Log in to your learning platform as yourself, and open the assignment again.
lti-sign-out = Sign out
lti-signed-out-title = You are signed out
lti-signed-out = On a shared computer, log out of your learning platform too. To come back, open the assignment there again.
lti-bad-request = This request cannot be understood, and nothing was saved.
lti-not-found = There is no such page, or it is not yours to see.
lti-server-error = Something went wrong on our side. If you were handing in, check under “Your attempts” whether your file has arrived.
lti-window-title = Continue in a new window
lti-window-why = Your browser blocks the cookie that this assignment needs inside your learning platform's page. In a window of its own, it works as usual.
lti-window-open = Open in a new window
lti-window-later = If it does not open, reload this page and try again.
lti-cookies-off = Your browser blocks all cookies from this site. Allow them, and open the assignment again in your learning platform.

## Registration and deep linking

lti-register-title = Register sigmagrade
lti-register-what = This connects sigmagrade to `{ $lms }`. It will receive the names and ids of those who open it, and write scores to the gradebook.
lti-register = Register
lti-registered-title = sigmagrade is registered
lti-registered = Now activate the tool in your learning platform.
lti-registered-deployment = Once the tool is installed, give its deployment id to the operator of sigmagrade, who lets it in with `autograder serve allow { $platform } DEPLOYMENT`.
lti-registered-close = Finish
lti-invitation-invalid = This invitation is used up, expired or mistyped. The operator of sigmagrade can make a new one with `autograder serve invite`.
lti-invitation-how = This invitation is valid, but it is not meant to be opened directly. Paste its address where your learning platform asks for a registration URL.
lti-registration-failed = Registering with your learning platform failed: `{ $reason }`. The invitation can be used again.
lti-choose-title = Choose an assignment
lti-choose-how = It is added to your course together with its grade column.
lti-choose = Add
lti-rescaled = Moodle takes only whole numbers up to 100 as a maximum, so its column is out of { $max } and scores are converted.
lti-worth = { $exercises ->
        [one] 1 exercise
       *[other] { $exercises } exercises
    }, { $points ->
        [one] 1 point
       *[other] { $points } points
    }
lti-chosen-title = Back to your course
lti-continue = Continue

## A student's pages

lti-back = Back to the assignment
lti-score = Score
lti-counts-best = The best attempt counts
lti-counts-last = The last attempt counts
lti-set-by-tutor = Set by a tutor
lti-attempts-used = Attempts used
lti-no-limit = There is no limit
lti-deadline = Deadline
lti-extended = Extended
lti-you-open = A person has yet to look at your work, so your score is not final.
lti-you-pending = Your score is on its way to the gradebook.
lti-you-delivered = Your score is in the gradebook.
lti-you-undelivered = Your score is saved here, but is not in the gradebook. Your instructor can see that.
lti-you-earlier = The score that was last sent to the gradebook is { $score }.
lti-sheet = Sheet
lti-sheet-how = Work in the notebook or in the script. The ZIP holds both, and the package with which you can check your answers before you hand in.
lti-sheet-how-notebooks = The ZIP holds the notebooks, and the package with which you can check your answers. Hand in all notebooks together.
lti-sheet-zip = Download the sheet (ZIP)
lti-sheet-notebook = Notebook only
lti-sheet-script = Script only
lti-hand-in = Hand in
lti-file = Your notebook (.ipynb) or script (.py) and any further files, singly or as a ZIP, up to { $limit } MB
lti-upload = Upload and grade
lti-policy-closes = Nothing can be handed in after the deadline.
lti-policy-per-day = After the deadline, each day begun costs { $percent } % of your score.
lti-policy-at-most = You lose { $percent } % at most.
lti-policy-ends = Late work is taken for { $days ->
        [one] one day
       *[other] { $days } days
    }.
lti-late-cost = The deadline has passed. What you hand in now loses { $percent } % of its score.
lti-late-free = The deadline has passed. What you hand in now is marked as late.
lti-late-replaces = It replaces your last attempt, even if it scores less.
lti-closed = The deadline has passed, and nothing more can be handed in.
lti-no-attempts-left = You have used all your attempts.
lti-no-file = Choose a file to hand in.
lti-same-name = Nothing was handed in: two of the files have the same name.
lti-no-answers = `{ $file }` was not handed in: it holds no answer to this assignment. Is it the right file, and has it the names from the sheet?
lti-other-sheet = `{ $file }` was not handed in: it is the sheet of another assignment.
lti-blank = No answer was found in `{ $file }`. It uses no attempt and does not change the score.
lti-blank-badge = no answer, uses no attempt
lti-too-large = The file is larger than { $limit } MB and was not handed in. In a notebook, clear all outputs and save it again.
lti-wrong-type = `{ $file }` was not handed in: it is not a notebook (.ipynb), a script (.py) or a ZIP.
lti-empty = `{ $file }` was not handed in: it is empty. Did you save your work?
lti-untouched = `{ $file }` was not handed in: its code is just as you downloaded it. Did you save your work?
lti-too-fast = This file was not handed in, as the limit is { $limit } a minute. Try again in { $seconds ->
        [one] a second
       *[other] { $seconds } seconds
    }.
lti-your-attempts = Your attempts
lti-attempt = Attempt { $number }
lti-counts = counts
lti-free = uses no attempt
lti-being-graded = being graded
lti-being-regraded = This attempt is being graded again. Below is its earlier result.
lti-other-counts = This attempt does not count. Attempt { $number } does.
lti-download-file = Download the file
lti-waiting-title = Grading
lti-waiting = `{ $file }` is stored and will be graded even if you close this page. The feedback usually appears here within seconds.
lti-waiting-staff = `{ $file }` is stored and waits to be graded.
lti-reload = Reload
lti-done-received = Your file has been handed in.
lti-done-same-file = Your file has been handed in. It arrived twice, and counts as this one attempt. If you meant to hand in a newer version, save it and upload it.

## An instructor's pages

lti-back-to-class = Back to the class
lti-handed-in = Handed in
lti-in-lms = In the gradebook
lti-queue = Being graded
lti-attempts = Attempts
lti-attempt-limit = { $count ->
        [one] 1 attempt
       *[other] { $count } attempts
    }
lti-nobody = No student has opened this assignment yet.
lti-class-note = Students appear here once they have opened the assignment.
lti-export = Export CSV
lti-regrade = Regrade
lti-regrade-all = Regrade all
lti-outdated = The checks have changed since { $count ->
        [one] one attempt was
       *[other] { $count } attempts were
    } graded. Regrade to apply them.
lti-regrade-failed = The grader failed on regrading { $count ->
        [one] one attempt
       *[other] { $count } attempts
    }. Where it failed, the earlier result stands.
lti-regrade-failed-badge = regrade failed
lti-override = Override points
lti-as-read = The feedback below is addressed to { $name }.
lti-changed-meanwhile = Nothing was saved: somebody else has meanwhile changed the same entry, to “{ $stored }”. Your input is still in the form. Save again to replace theirs.
lti-other-exercise = Another exercise
lti-points = Points
lti-points-of = Points (of { $max })
lti-comment = Comment for the student
lti-save = Save
lti-remove = Take back
lti-total = Set the final score
lti-total-how = It replaces the score of every attempt, later ones too, and no late deduction is taken off it.
lti-total-stands = This student's final score was set by hand, so overrides here do not change it.
lti-terms = Exceptions for this student
lti-extension = Own deadline ({ $zone })
lti-extra-attempts = Extra attempts
lti-not-graded = There is no graded attempt to change yet.
lti-bad-score = Nothing was saved: the points must be a number from 0 to { $max }, not “{ $typed }”.
lti-long-comment = Nothing was saved: a comment can have up to { $limit } characters.
lti-bad-extension = Nothing was saved: the deadline needs a date and a time, outside the hour in which the clocks change.
lti-odd-extension = Nothing was saved: an own deadline must lie after the general one ({ $deadline }), by ten years at most.
lti-bad-extra-attempts = Nothing was saved: extra attempts must be a whole number from 0 to { $max }.
lti-done-saved = Saved.
lti-done-regrading = Regrading has begun. Scores that change are sent to the gradebook.
lti-done-resending = It is being sent.

lti-delivery = Gradebook
lti-delivery-pending = on its way
lti-delivery-delivered = delivered
lti-delivery-held = held back
lti-delivery-refused = refused
lti-delivery-conflict = conflict
lti-delivery-no_column = no column
lti-delivery-overridden = overridden there
lti-delivery-stuck = stuck
lti-explain-stuck = Sending has failed several times, and is still tried at least every 15 minutes. Moodle answers HTTP 500 while the grade or its column is locked.
lti-explain-overridden = The learning platform accepted the score but kept its own grade. In Moodle, a grade or comment that a teacher enters overrides the tool: untick “Overridden” in the gradebook, then send the score again.
lti-explain-withdrawn = There is no score to send. One that was sent earlier stays in the gradebook until you delete it there.
lti-lms-holds = The gradebook holds { $score } of { $max }, as of { $time }.
lti-lms-holds-none = The gradebook holds no grade, as of { $time }.
lti-lms-has = has { $score }
lti-no-token = The learning platform gives sigmagrade no access token, often because it cannot fetch the tool's keys. In Moodle, the settings “cURL blocked hosts list” (`curlsecurityblockedhosts`) and “cURL allowed ports list” (`curlsecurityallowedport`), under Security → HTTP security, must let it reach the tool's address.
lti-column = Create a column
lti-column-how = Or have a column created here. It counts in the course total.
lti-done-column = The column is created when the first score is sent.
lti-explain-pending = The score is being sent. If the learning platform does not answer, it is tried again until it does.
lti-explain-delivered = The learning platform has taken the score.
lti-explain-held = Nothing is sent until a person has decided the open exercises or set the final score. A score that was sent earlier stays in the gradebook.
lti-explain-refused = The learning platform refused the score. Usually the activity is unpublished or the person is not enrolled as a student. It is sent again when they next open the assignment.
lti-explain-conflict = The gradebook holds a grade or comment that did not come from here, probably entered by hand. It was left as it is.
lti-explain-no_column = The learning platform offers no grade column for this activity. Let the tool send grades in the activity's settings, then open it again: all scores follow by themselves.
lti-problem = Last reply: `{ $problem }`
lti-next-try = Next try: { $time }.
lti-last-delivered = Last delivered: { $score }, at { $time }.
lti-stuck = { $count ->
        [one] One score has
       *[other] { $count } scores have
    } not reached the gradebook. Each student's page says why.
lti-resend = Send again
lti-resend-refused = Send refused and stuck scores again
lti-resend-overwrite = Overwrite it with this score
lti-sealed-first = For each question with options, the first answer that you hand in counts in every attempt.
lti-sealed-last = For each question with options, the last answer that you hand in by the deadline counts. Its points are added afterwards.
