sheet-your-code = Ihr Code hier
sheet-points = { $count ->
        [1] 1 Punkt
       *[other] { $points } Punkte
    }
sheet-how-to = Ergänzen Sie jede Antwort und behalten Sie ihren Namen bei. Arbeiten Sie entweder im Notebook oder im Skript. Zur Selbstkontrolle führen Sie im Notebook die Zelle unter einer Aufgabe aus oder rufen in diesem Ordner `autograder check` auf.
sheet-unchanged = Lassen Sie die Argumente unverändert.
sheet-others-unchanged = Verändern Sie nur die Argumente, bei denen das verlangt ist.
sheet-in-place = Aktualisieren Sie { $names } an Ort und Stelle (in place): Der Zustand nach dem Aufruf gehört zu Ihrem Ergebnis.
sheet-forbidden = Nicht erlaubt: { $names }.
