nbgrader-other-file = Your answers were taken from `{ $file }`.
nbgrader-no-response = No response.
nbgrader-deleted = This cell was missing from the submission.
nbgrader-provisional = These points are provisional: a tutor still has to look at some answers.
