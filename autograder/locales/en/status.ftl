status-passed = passed
status-partial = partly right
status-failed = wrong
status-missing = not attempted
status-error = error
status-limit = limit exceeded
status-review = to be reviewed
status-grader_error = grader fault
