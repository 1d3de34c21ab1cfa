nbgrader-other-file = Ihre Antworten wurden aus `{ $file }` gelesen.
nbgrader-no-response = Keine Antwort.
nbgrader-deleted = Diese Zelle fehlte in der Abgabe.
