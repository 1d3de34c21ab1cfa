code-all-cases = die Testfälle
code-passed = In allen Fällen richtig.
code-differs = In diesem Fall stimmt etwas nicht:
code-raises = Dieser Fall bricht mit einem Fehler ab:
code-hidden = Ihre Antwort scheitert an verborgenen Fällen. Sie gleichen den öffentlichen, haben aber andere Zahlen. Die Antwort muss für jede erlaubte Eingabe stimmen.
code-hidden-raises = Ihre Antwort löst in verborgenen Fällen `{ $type }` aus. Sie gleichen den öffentlichen, haben aber andere Zahlen. Die Antwort muss für jede erlaubte Eingabe stimmen.
code-shapes = Das Ergebnis soll die Form `{ $expected }` haben, Ihres hat `{ $actual }`.
code-first-difference = Der erste Unterschied liegt bei `{ $index }`: Ihr Wert ist { $actual }, richtig wäre { $expected }.
code-changed = Nach dem Aufruf enthält das übergebene `{ $name }` andere Werte als vorher.
code-plot = Ihre Funktion neben der richtigen
code-ready_made = Ihre Antwort ruft das fertige `{ $name }` auf, selbst oder über eine andere Funktion. In dieser Aufgabe sollen Sie es selbst schreiben.
code-follow_through = **Folgefehler:** Diese Antwort ist nur deshalb falsch, weil sie Ihr `{ $name }` verwendet. Der Fehler wurde dort schon abgezogen und kostet hier keine Punkte. Korrigieren Sie `{ $name }`, dann stimmt auch diese Antwort.
code-uses-wrong-answer = Diese Antwort verwendet Ihr `{ $name }`, das noch nicht stimmt. Korrigieren Sie zuerst das.
code-changes_input = Die Werte stimmen, aber Ihre Funktion verändert das übergebene `{ $name }`. Operatoren wie `-=` und `*=` und Zuweisungen an Elemente arbeiten direkt im Array: Berechnen Sie stattdessen ein neues.
code-no_return = Ihre Funktion gibt nichts zurück. Geben Sie das Ergebnis mit `return` zurück.
code-prints_result = Ihre Funktion gibt etwas aus, aber nichts zurück. `print` zeigt einen Wert nur an, `return` übergibt ihn.
code-wrong_type = Ihre Funktion soll Zahlen zurückgeben, liefert aber einen Wert vom Typ `{ $type }`.
code-scalar_only = Ihre Funktion klappt für eine einzelne Zahl, aber nicht für ein Array. Das Modul `math` und `if` betrachten nur eine Zahl; die Funktionen von NumPy arbeiten elementweise.
code-array_only = Ihre Funktion klappt für Arrays, aber nicht für eine einzelne Python-Zahl. Diese hat weder `.shape` noch Länge oder Indizes.
code-one_dimension_only = Ihre Funktion klappt für einen Vektor, aber nicht für ein Array mit mehr Dimensionen. Eine Schleife über eine Matrix liefert ganze Zeilen, keine Zahlen.
code-overflow = Ihre Formel stimmt für mäßige Eingaben, aber nicht für große: Ein Zwischenwert wird unendlich oder 0, und das Ergebnis ist keine Zahl mehr. Formen Sie sie so um, dass das nicht passieren kann.
code-not_finite = Ihre Formel stimmt im Allgemeinen, liefert in einem Sonderfall aber keine Zahl: Denken Sie an $0/0$, $\ln 0$ oder den Mittelwert von nichts. Behandeln Sie diesen Fall gesondert.
code-transposed = Die Werte stimmen, aber Zeilen und Spalten sind vertauscht.
code-wrong_shape = Die Werte stimmen, aber ihre Form nicht. Suchen Sie einen Schritt, der das Array flach macht oder eine Achse hinzufügt.
code-summed = Sie addieren alle Elemente zu einer Zahl, das Ergebnis soll aber eine Achse behalten. Achten Sie auf die erwartete Form.
code-averaged = Sie mitteln alle Elemente zu einer Zahl, das Ergebnis soll aber eine Achse behalten. Achten Sie auf die erwartete Form.
code-not_averaged = Sie geben einen Wert je Beispiel zurück, verlangt ist aber ihr Mittelwert.
code-not_summed = Sie geben einen Term je Beispiel zurück. Die Terme stimmen, müssen aber noch addiert werden.
code-wrong_sign = Ihr Ergebnis ist genau das Negative des richtigen. Prüfen Sie die Vorzeichen.
code-constant = Ihre Funktion liefert für jede Eingabe denselben Wert.
code-constant_factor = Ihr Ergebnis ist stets das { $factor }-Fache des richtigen. Suchen Sie einen fehlenden oder überzähligen konstanten Faktor.
code-constant_offset = Ihr Ergebnis weicht stets um { $offset } ab. Suchen Sie einen fehlenden oder überzähligen konstanten Summanden.
code-integer_result = Ihre Ergebnisse werden auf ganze Zahlen abgeschnitten. Das Array dafür hat einen ganzzahligen Typ; `np.vectorize` übernimmt ihn vom ersten Ergebnis.
code-imprecise = Ihre Ergebnisse sind nah dran, aber nicht auf { $tolerance } genau. Suchen Sie nach einer Rundung, einer gerundeten Konstante oder einer zur Sicherheit addierten kleinen Zahl.
code-levels_off = Ihre Funktion stimmt für gewöhnliche Eingaben, erreicht aber die extremsten Ergebnisse nicht. Suchen Sie nach einem Abschneiden oder einer kleinen Zahl, die zur Sicherheit addiert wird.
code-step = Der Schritt `{ $label }` stimmt nicht.
code-step-likewise = Aus demselben Grund scheitern auch diese Schritte: `{ $labels }`.
code-step-follows = **Folgefehler:** `{ $labels }` ist für sich richtig und scheitert nur an `{ $cause }`. Das kostet kein zweites Mal Punkte. Korrigieren Sie `{ $cause }`, dann stimmt auch dies.
code-about-part = Zu `{ $part }`:
code-wrong-part = Der Teil `{ $part }` stimmt nicht.
code-lengths = Die Länge sollte { $expected } sein, bei Ihnen ist sie { $actual }.
code-types = Der Typ sollte `{ $expected }` sein, bei Ihnen ist er `{ $actual }`.
code-labels-missing = Diese { $what ->
        [columns] Spalten
        [index] Zeilenlabels
        [keys] Schlüssel
       *[members] Elemente
    } fehlen: `{ $labels }`.
code-labels-extra = Diese { $what ->
        [columns] Spalten
        [index] Zeilenlabels
        [keys] Schlüssel
       *[members] Elemente
    } gehören nicht dazu: `{ $labels }`.
code-labels-order = Die { $what ->
        [columns] Spalten
        [index] Zeilenlabels
        [keys] Schlüssel
       *[members] Elemente
    } sollten diese sein, je einmal und in dieser Reihenfolge: `{ $labels }`.
code-other_type = Ihr Ergebnis hat den Typ `{ $type }`, verlangt ist aber der Typ `{ $expected }`.
code-wrong_labels = Die Werte stimmen, ihre Labels aber nicht. Prüfen Sie die Spaltennamen und den Index.
code-wrong_order = Die Teile Ihres Ergebnisses stimmen, stehen aber in anderer Reihenfolge als in der Aufgabe.
code-inexact_whole_number = Das Ergebnis ist eine ganze Zahl und muss exakt sein. Ihres ist aber durch eine Gleitkommazahl gegangen, die nur etwa 16 Stellen fasst. Bleiben Sie bei ganzen Zahlen: `/` liefert eine Gleitkommazahl, `//` nicht.
code-not_in_place = Das `{ $name }` des Aufrufers ist noch wie vorher, soll aber an Ort und Stelle aktualisiert werden. `a = a - b` gibt nur dem Namen ein neues Array; `a -= b` ändert das Array selbst.
code-gradient-wrong = Der Gradient nach `{ $name }` ist falsch.
code-gradient-shape = Der Gradient nach `{ $name }` muss die Form von `{ $name }` haben. Ihrer hat sie nicht.
code-gradient-fits = Der Gradient nach `{ $name }` ist falsch, passt aber laut finiten Differenzen zu Ihrem eigenen Vorwärtsschritt. Korrigieren Sie also zuerst den Vorwärtsschritt, und übertragen Sie die Änderung dann auf den Gradienten.
code-gradient-misfits = Der Gradient nach `{ $name }` ist falsch und passt auch nicht zu Ihrem eigenen Vorwärtsschritt: Ändert sich `{ $name }` ein wenig, so ändert sich Ihre Ausgabe anders, als dieser Gradient vorhersagt.
code-gradient-likewise = Dasselbe gilt für `{ $names }`.
code-parameter_order = Ihre Parameter stehen in anderer Reihenfolge als auf dem Blatt. Die Argumente kommen der Reihe nach, als `{ $parameters }`.
code-path_without_return = Bei manchen Eingaben erreicht Ihre Funktion ihr Ende, ohne auf ein `return` zu treffen, und liefert `None`. Verfolgen Sie den Fall unten durch Ihre Schleifen und Bedingungen.
code-logarithm_base = Ihre Ergebnisse unterscheiden sich von den richtigen um den Faktor zwischen zwei Logarithmen. Prüfen Sie die Basis Ihres Logarithmus, und dann das Vorzeichen.
