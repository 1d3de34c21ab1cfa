check-damaged = `{ $file }` ist beschädigt. Laden Sie die Datei mit den übrigen Dateien des Aufgabenblatts erneut herunter.
check-incompatible = `{ $file }` wurde mit sigmagrade { $made_with } erstellt, und Ihre Version { $installed } kann die Datei nicht lesen. Installieren Sie das Wheel, das dem Aufgabenblatt beiliegt: `python -m pip install sigmagrade-{ $made_with }-py3-none-any.whl`. Starten Sie in Jupyter danach den Kernel neu.
check-no-release = In `{ $folder }` gibt es keine `checks.json`. Lassen Sie Ihre Datei im Ordner des Aufgabenblatts, bei den mitgelieferten Dateien, und starten Sie die Prüfung dort.
check-no-file = Die Datei `{ $file }` gibt es nicht.
check-not-code = `{ $file }` ist weder ein Notebook (.ipynb) noch ein Skript (.py).
check-one-file = Es lässt sich nur eine Datei auf einmal prüfen, Sie haben aber mehrere genannt: { $files }.
check-no-code = In `{ $folder }` gibt es kein Notebook (.ipynb) und kein Skript (.py).
check-no-exercise = `{ $name }` ist keine Aufgabe dieses Blatts. Es gibt: { $known }.
check-near-exercise = `{ $name }` ist keine Aufgabe dieses Blatts. Meinten Sie `{ $near }`?
check-language = `AUTOGRADER_LANG` und `lang` erlauben `de` oder `en`, nicht `{ $language }`.
check-untouched = In { $files } ist noch keine Antwort eingetragen. Falls Sie schon eine geschrieben haben, speichern Sie die Datei.
check-choose = Um eine davon zu prüfen, nennen Sie sie: `autograder check DATEI`.
check-foreign-library = Sie importieren `{ $name }`, das bei der Bewertung fehlen kann. Verlassen können Sie sich auf die Standardbibliothek von Python und auf { $libraries }.
check-not-installed = Die Kursbibliothek `{ $name }` ist auf diesem Rechner nicht installiert. Antworten, die sie brauchen, scheitern deshalb hier. Installieren Sie sie mit pip.
check-helper = Sie importieren Ihre eigene Datei `{ $file }`. Geben Sie sie mit ab.
check-total = { $passed } von { $count } richtig, { $score } von { $total ->
        [one] 1 Punkt
       *[other] { $total } Punkten
    }.
check-hidden-too = Die Bewertung prüft zusätzlich weitere Fälle derselben Art.
check-watching = { $time } · Speichern Sie Ihre Datei, um erneut zu prüfen. Strg+C beendet.
check-starting = Die Kursbibliotheken werden geladen …
check-namespace = Übergeben Sie der Prüfung Ihre Variablen, und zwar so: `autograder.check("{ $name }", globals())`.
check-not-run = Für `{ $name }` gibt es noch keine Antwort. Tragen Sie sie ein, führen Sie ihre Zelle aus und danach noch einmal diese.
check-reused = Der Name `{ $name }` steht nicht mehr für Ihre Antwort, weil diese Zeile ihn neu vergeben hat: `{ $line }`. Wählen Sie dort einen anderen Namen und führen Sie die Zelle mit Ihrer Antwort erneut aus.
check-reused-on-purpose = Falls diese Zeile Ihre Antwort sein soll, starten Sie den Kernel neu und führen Sie die Zellen erneut aus.
check-reused-somewhere = Der Name `{ $name }` steht für einen Wert vom Typ `{ $type }`. Falls Sie ihn für etwas anderes wiederverwendet haben, wählen Sie dort einen anderen Namen und führen Sie die Zelle mit Ihrer Antwort erneut aus.
check-saved-lacks = Diese Antwort verwendet `{ $name }`, das in Ihrem gespeicherten Notebook nicht definiert ist. Die Bewertung führt das gespeicherte Notebook neu aus: Schreiben Sie die Definition in eine Zelle und speichern Sie.
check-saved-later = Ihr gespeichertes Notebook definiert `{ $name }` weiter unten noch einmal, in Zelle { $cell }. Bewertet wird diese Definition, nicht die hier geprüfte.
check-cell-failed = Die Zelle mit `{ $name }` ist beim letzten Ausführen fehlgeschlagen, daher kennt Python diese Antwort nicht. Beheben Sie den Fehler und führen Sie die Zelle erneut aus:
check-later = Beantwortet und nach der Abgabe bewertet: { $count }.
check-save-text = In Ihrem gespeicherten Notebook steht kein Text zu `{ $name }`. Schreiben Sie ihn unter die Aufgabe, speichern Sie, und führen Sie dies erneut aus.
