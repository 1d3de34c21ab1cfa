module-not_a_module = Ihre Klasse muss von `nn.Module` erben.
module-no_return = `forward` gibt nichts zurück. Geben Sie das Ergebnis mit `return` zurück.
module-not_a_tensor = `forward` muss einen Tensor zurückgeben. Haben Sie eine Schicht genannt, ohne sie auf die Eingabe anzuwenden?
module-output_shape = Die Ausgabe hat die falsche Form. Sie braucht eine Zeile je Beispiel und eine Spalte je Ausgang: Nehmen Sie die Größen aus den Argumenten des Konstruktors und entfernen Sie keine Achse.
module-layer_in_forward = Dieselbe Eingabe liefert jedes Mal eine andere Ausgabe. Eine Schicht, die in `forward` erzeugt wird, bekommt bei jedem Aufruf neue zufällige Gewichte und kann nie lernen.
module-depends_on_mode = Ihr Modell verhält sich im Trainings- und im Auswertungsmodus verschieden, etwa durch Dropout oder Batch-Normalisierung. Beides ist nicht verlangt.
module-not_registered = Einige Ihrer Gewichte fehlen in `model.parameters()`, kein Optimierer würde sie also trainieren. PyTorch findet Schichten und `nn.Parameter`-Objekte, die Attribute des Moduls sind, aber keine einfachen Tensoren und nichts in einer gewöhnlichen Liste.
module-frozen = Einige Ihrer Parameter haben `requires_grad=False` und lassen sich daher nicht trainieren.
module-no_gradient = Die Ausgaben stimmen, aber zu den Parametern fließt kein Gradient zurück, das Modell ist also nicht trainierbar. Suchen Sie in `forward` nach `detach`, `.data`, `no_grad` oder einem Umweg über NumPy.
module-batch_of_one = Bei einem Batch aus einem Beispiel verliert die Ausgabe eine Achse. Ein bloßes `squeeze()` entfernt jede Achse der Länge 1.
module-mixes_rows = Die Ausgabe eines Beispiels hängt von den anderen Beispielen im Batch ab. Jede Zeile muss für sich abgebildet werden.
module-no_bias = Ihr Modell hat keinen trainierbaren Bias: Was es auch lernt, sein Score bei $x = 0$ bleibt 0. Ein eigener Bias muss ein `nn.Parameter` sein und in `forward` addiert werden.
module-shared_bias = Alle Ausgänge teilen sich einen Bias. Jeder Ausgang braucht seinen eigenen.
module-shared_weights = Zwei Modelle Ihrer Klasse teilen sich die Gewichte: Wer das eine trainiert, ändert auch das andere. Erzeugen Sie Schichten und Parameter in `__init__` jedes Mal neu.
module-hidden_layer = Ihr Modell hat eine verborgene Schicht. Verlangt ist eine einzige affine Abbildung.
module-softmax_output = Ihre Ausgaben summieren sich in jeder Zeile zu 1, wie bei Softmax. Hier steht jede Ausgabe für sich, unabhängig von den anderen.
module-rounded_output = Ihr Modell liefert nur 0 und 1. Das Runden verwirft die Wahrscheinlichkeiten und lässt keinen Gradienten zum Lernen übrig.
module-no_activation = Ihr Modell liefert die rohen Scores der affinen Abbildung. Die Aktivierung danach fehlt.
module-extra_activation = Ihr Modell wendet auf seine Ausgabe eine Aktivierung an. Hier soll das Ergebnis der affinen Abbildung unverändert zurückkommen.
module-activation_twice = Ihr Modell wendet die Aktivierung zweimal an und presst die Ausgaben so in einen engen Bereich.
module-other_activation = Die affine Abbildung stimmt, aber auf sie folgt eine andere Aktivierung als verlangt.
module-activation_first = Sie wenden die Aktivierung auf die Eingabe an, vor der affinen Abbildung. Die Reihenfolge ist umgekehrt.
module-parameter_count = Ihr Modell hat eine andere Zahl trainierbarer Parameter, als die Aufgabe beschreibt. Prüfen Sie Größen und Bias jeder Schicht und ob jede Schicht ein Attribut des Moduls ist.
module-unknown_layout = Ihr Modell hat die richtige Anzahl an Parametern, speichert sie aber so, dass die automatische Bewertung sie nicht vergleichen kann. Das Lehrteam sieht es sich an. Mit einer Matrix und einem Bias je Schicht wird es sofort bewertet.
module-other-outputs = Mit denselben Gewichten wie das Netz aus der Aufgabe berechnet Ihr Modell andere Ausgaben. Gehen Sie `forward` Schritt für Schritt durch: die Reihenfolge von Schichten und Aktivierungen und wo jeder Bias addiert wird.
module-output_count = `forward` gibt eine andere Zahl von Tensoren zurück als verlangt.
module-other-shape = Die Ausgabe hat die falsche Form. Verfolgen Sie die Formen durch Ihre Operationen unten.
module-dropout_in_evaluation = Ihr Dropout bleibt im Auswertungsmodus an. `F.dropout` braucht `training=self.training`, und ein `nn.Dropout` folgt dem Modus nur, wenn es ein Attribut des Moduls ist.
module-no_dropout = Ihr Modell ist im Auswertungsmodus richtig, lässt im Trainingsmodus aber nichts ausfallen. Wird das Dropout angewendet und sein Ergebnis verwendet?
module-other_dropout = Ihr Modell ist im Auswertungsmodus richtig, aber sein Dropout ist nicht das der Aufgabe. Prüfen Sie die Stelle, die Wahrscheinlichkeit, was ausfällt, und den Faktor für das, was bleibt.
module-same_mask = Ihr Dropout lässt bei jedem Aufruf dieselben Einträge ausfallen. Setzen Sie in `forward` keinen Seed.
module-evaluation_mode = Ihr Modell ist im Trainingsmodus richtig, danach im Auswertungsmodus aber nicht. Prüfen Sie, was vom Modus abhängt, etwa die laufenden Statistiken der Batch-Normalisierung.
module-other_gradients = Mit den Gewichten der Prüfung stimmen Ihre Ausgaben, die Gradienten aber nicht. Wird eine Schicht anstelle einer anderen verwendet, oder ist ein Teil der Rechnung vom Graphen getrennt?
module-unknown_randomness = Ihr Modell zieht Zufallszahlen auf eine Weise, die die Prüfung nicht vergleichen kann. Das Lehrteam sieht es sich an. Mit PyTorchs Dropout oder `torch.rand` wird es sofort bewertet.
module-operations = Ihr `forward` führt diese Operationen aus, jede mit der Form ihres Ergebnisses: { $steps }
module-values = Mit den Gewichten der Prüfung ist im { $mode ->
        [training] Trainingsmodus
       *[other] Auswertungsmodus
    } ein Eintrag Ihrer Ausgabe { $actual }, richtig wäre { $expected }.
