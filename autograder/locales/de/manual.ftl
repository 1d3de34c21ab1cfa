manual-stub = Ihre Antwort steht zwischen den Anführungszeichen.
manual-placeholder = *Hier doppelklicken und Ihre Antwort schreiben.*
manual-rule = Ihre Antwort wird von Hand bewertet. Formeln stehen zwischen Dollarzeichen.
manual-rule-plot = Zeichnen Sie in der Funktion mit Matplotlib. Das Bild wird von Hand bewertet.
manual-waiting = Das ist beantwortet und wird von Hand bewertet.
manual-fails = Ihr Code bricht ab, bevor die Abbildung fertig ist:
manual-cut = Nur die ersten { $limit } Zeichen werden gezeigt. Ihre Datei liegt zur Bewertung vor.
