decision-override = **Das Lehrteam hat diese Antwort mit { $score } von { $max ->
        [one] 1 Punkt
       *[other] { $max } Punkten
    } bewertet.** Das ersetzt die automatische Prüfung, deren Befund hier folgt.
decision-settled = **Das Lehrteam hat diese Antwort angesehen und mit { $score } von { $max ->
        [one] 1 Punkt
       *[other] { $max } Punkten
    } bewertet.**
decision-total = **Das Lehrteam hat Ihr Ergebnis auf { $score } von { $max ->
        [one] 1 Punkt
       *[other] { $max } Punkten
    } festgelegt.** Das ersetzt die Summe der Aufgaben unten.
decision-comment = Kommentar des Lehrteams: { $comment }
decision-item = **{ $sign }{ $points }** { $comment }
decision-file = Sie haben mehrere Fassungen abgegeben. Das Lehrteam hat entschieden, dass `{ $file }` zählt.
decision-extension = Ihre Frist wurde bis { $deadline } verlängert.
decision-on-time = Sie haben rechtzeitig abgegeben ({ $submitted }).
decision-time-unknown = Die Frist endete am { $deadline }. Der Zeitpunkt Ihrer Abgabe lag bei der Bewertung nicht vor, deshalb wurde nichts abgezogen.
decision-late = Sie haben am { $submitted } abgegeben, nach dem Ende der Frist am { $deadline }. Es wurde nichts abgezogen.
decision-late-deduction = Sie haben am { $submitted } abgegeben, nach dem Ende der Frist am { $deadline }. Das zählt als { $days ->
        [one] ein Tag
       *[other] { $days } Tage
    } Verspätung und kostet { $percent } % Ihres Ergebnisses: **{ $deduction } { $earned ->
        [one] des einen erreichten Punkts
       *[other] der erreichten { $earned } Punkte
    }**.
decision-sealed = Ihre Antwort ist gespeichert. Die Punkte kommen nach der Frist hinzu. Es zählt die letzte Antwort, die Sie bis dahin abgeben.
decision-sealed-first = Das ist Ihre erste Antwort. Sie zählt in jedem Versuch, weil ihr Ergebnis sofort gezeigt wird.
decision-sealed-last = Das ist Ihre letzte Antwort vor der Frist, sonst die erste danach. Sie zählt in jedem Versuch.
