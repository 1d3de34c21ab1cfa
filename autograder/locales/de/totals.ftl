totals-title = Gesamtpunkte des Semesters
totals-needed = Für die Zulassung sind { $needed } von { $max ->
        [one] 1 Punkt
       *[other] { $max } Punkten
    } nötig.
totals-students = Studierende
totals-admission = Zulassung
totals-yes = zugelassen
totals-no = nicht zugelassen
totals-open = offen
totals-legend = „+ ?“ steht für Punkte, über die noch zu entscheiden ist. „–“ heißt, dass nichts abgegeben wurde, und zählt als null.
