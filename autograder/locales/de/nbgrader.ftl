nbgrader-other-file = Ihre Antworten wurden aus `{ $file }` gelesen.
nbgrader-no-response = Keine Antwort.
nbgrader-deleted = Diese Zelle fehlte in der Abgabe.
nbgrader-provisional = Diese Punkte sind vorläufig: Das Lehrteam muss sich einige Antworten noch ansehen.
