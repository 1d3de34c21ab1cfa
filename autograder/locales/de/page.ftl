page-title = Rückmeldung
page-of-points = von { $total ->
        [one] 1 Punkt
       *[other] { $total } Punkten
    }
page-provisional = Vorläufig: Eine Person sieht sich die Abgabe noch an.
page-overview = Aufgaben
page-tally = { $passed } von { $count ->
        [one] 1 Aufgabe
       *[other] { $count } Aufgaben
    } richtig
page-your-answer = Ihre Antwort
page-part-credit = Keine Prüfung ist bestanden, aber die Antwort ist nah genug an der Lösung für { $score } von { $max ->
        [one] 1 Punkt
       *[other] { $max } Punkten
    }.
page-tried = Geprüft
page-call = Aufruf
page-expected = Erwartet
page-actual = Ihr Ergebnis
page-printed = Ausgabe
page-place-line = Zeile { $line }
page-place-cell = Zelle { $cell }, Zeile { $line }
page-place-file = { $file }, Zeile { $line }
page-mark-start = Anfang
page-mark-ok = richtiger Schritt
page-mark-false = falscher Schritt
page-mark-gap = Schritt fehlt
page-mark-undecided = unentschieden
page-mark-passed = bestanden
page-mark-failed = nicht bestanden
page-mark-not_run = nicht ausgeführt
page-curve-student = Ihre Lösung
page-curve-reference = richtig
page-curve-optimum = Optimum
page-picture = Die Abbildung, die Ihr Code gezeichnet hat
