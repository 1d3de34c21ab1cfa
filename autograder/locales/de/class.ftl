class-worker-died = Das Bewertungsprogramm ist bei Ihrer Abgabe stehen geblieben. Das liegt nicht an Ihnen; das Lehrteam sieht sich die Abgabe an.

class-title = Kursübersicht
class-empty = Es gibt noch keine Abgabe.
class-submissions = Abgaben
class-mean = Mittelwert
class-median = Median
class-of = von { $max }
class-more = und { $count ->
        [one] eine weitere Person
       *[other] { $count } weitere
    }

class-open = Von Hand zu prüfen
class-open-none = Es ist nichts von Hand zu prüfen.
class-open-how = Diese Studierenden haben noch kein endgültiges Ergebnis.
class-open-command = Mit diesem Befehl öffnen Sie die Korrektur und entscheiden jeden Fall:
class-status-review = unentschieden
class-status-grader_error = Fehler des Programms
class-all-exercises = alle Aufgaben
class-kept = Bei diesen Studierenden ist die letzte Neubewertung fehlgeschlagen, deshalb gilt ihr früheres Ergebnis. Der nächste Lauf versucht es erneut.
class-untimed = Bei { $count ->
        [one] einer Abgabe
       *[other] { $count } Abgaben
    } ist der Zeitpunkt unbekannt, deshalb wurde nichts abgezogen.

class-distribution = Verteilung der Punkte
class-distribution-note = Studierende nach Anteil an der Höchstpunktzahl. Noch offene Ergebnisse sind nicht enthalten.
class-bin = { $low } bis { $high } %: { $count }

class-exercises = Erfolgsquote je Aufgabe
class-exercise = Aufgabe
class-outcomes = Ergebnisse
class-pass-rate = Bestanden
class-mean-points = Punkte im Mittel
class-outcome-passed = bestanden
class-outcome-partial = teilweise richtig
class-outcome-wrong = falsch, abgestürzt oder über einem Limit
class-outcome-missing = nicht bearbeitet
class-outcome-open = von Hand zu prüfen

class-mistakes = Häufigste bekannte Fehler
class-mistakes-none = Es wurde kein bekannter Fehler gefunden.
class-behaviours = Falsche Antworten ohne Namen
class-behaviours-note = Antworten, die sich auf den Testfällen gleich verhalten oder die dieselbe Änderung berichtigt, sind zusammengefasst. Hinter einer großen Gruppe steckt vermutlich ein Missverständnis: Nehmen Sie ihr Beispiel als bekannten Fehler mit einem Hinweis in die Referenz auf und bewerten Sie erneut.
class-behaviours-none = Es gibt nichts zusammenzufassen.
class-groups-cut = Das sind die { $shown } größten von { $count } Gruppen.
class-count = { $count ->
        [one] 1 Abgabe
       *[other] { $count } Abgaben
    }

class-students = Studierende
class-student = Person
class-score = Punkte
class-passed = Bestandene Aufgaben
class-remarks = Anmerkungen
class-filter = Person suchen
class-late = { $days ->
        [one] 1 Tag zu spät
       *[other] { $days } Tage zu spät
    }
class-time-unknown = Zeitpunkt unbekannt
class-ungraded-missing = nichts abgegeben
class-ungraded-queued = wird bewertet
class-as-read = Die Erklärungen sind so zitiert, wie die Studierenden sie lesen.
class-by-tutor = von Hand bewertet
class-alike = Ähnliche Abgaben
class-alike-note = Diese Paare teilen, was in diesem Kurs selten ist, das auffälligste zuerst. Das kann Zufall oder erlaubte Zusammenarbeit sein: Es ist ein Hinweis zum Nachsehen und ändert keine Punkte.
class-alike-none = Keine zwei Abgaben teilen etwas Seltenes.
class-alike-count = { $count ->
        [1] 1 Aufgabe
       *[other] { $count } Aufgaben
    }
class-alike-code = gleicher Code
class-alike-behaviour = gleiche falsche Ergebnisse
class-alike-words = gleicher Wortlaut
class-alike-sharers = { $count ->
        [2] nur diese beiden
       *[other] { $count } im Kurs
    }
class-repair = Eine Änderung, mit der sie besteht
