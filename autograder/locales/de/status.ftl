status-passed = richtig
status-partial = teilweise richtig
status-failed = falsch
status-missing = nicht bearbeitet
status-error = Fehler
status-limit = Limit überschritten
status-review = wird geprüft
status-grader_error = Korrekturfehler
