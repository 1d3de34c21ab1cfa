lms-total = Automatische Prüfung: { $score } von { $max_score ->
        [one] 1 Punkt
       *[other] { $max_score } Punkten
    }.
lms-typed = Sie haben einen Text oder einen Link abgegeben, aber kein Notebook (.ipynb) und kein Skript (.py). Eine Person wird sich das ansehen.
lms-provisional = Diese Punktzahl ist vorläufig: Mit ? markierte Aufgaben zählen 0, bis eine Person sie angesehen hat. Bitte geben Sie dem Lehrteam Bescheid.
lms-unfinished = Die Bewertung wurde nicht abgeschlossen, dies ist also nicht Ihre Punktzahl. Geben Sie erneut ab, und wenden Sie sich an das Lehrteam, falls es wieder passiert.
lms-notes = Hinweise zu Ihrer Abgabe
