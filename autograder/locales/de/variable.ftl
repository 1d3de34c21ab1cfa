variable-right = Der Wert stimmt.
variable-not-a-value = `{ $name }` muss das Ergebnis selbst enthalten, hat aber den Typ `{ $type }`. Berechnen Sie den Wert und weisen Sie ihn zu: `{ $name } = …`.
variable-unclear = Ihre Datei gibt `{ $name }` mehrere Werte, und es ist unklar, welcher Ihre Antwort ist. Berechnen Sie ihn unter der zugehörigen Aufgabe und verwenden Sie für anderes andere Namen.
variable-statement-failed = Eine Anweisung, die diese Antwort vielleicht braucht, endet mit einem Fehler:
variable-live = Geprüft wurde, was `{ $name }` jetzt enthält. Hat eine spätere Zelle das geändert, führen Sie die zugehörige Zelle erneut aus: Die Bewertung nimmt den Wert von dort.
variable-type-number = `{ $name }` muss eine einzelne Zahl oder ein Wahrheitswert sein, hat aber den Typ `{ $type }`.
variable-type-text = `{ $name }` muss ein String sein, hat aber den Typ `{ $type }`.
variable-type-array = `{ $name }` muss ein Array oder eine Liste sein, hat aber den Typ `{ $type }`.
variable-type-dict = `{ $name }` muss ein Dict sein, hat aber den Typ `{ $type }`.
variable-type-set = `{ $name }` muss eine Menge (set) sein, hat aber den Typ `{ $type }`.
variable-type-series = `{ $name }` muss eine pandas-Series sein, hat aber den Typ `{ $type }`.
variable-type-dataframe = `{ $name }` muss ein pandas-DataFrame sein, hat aber den Typ `{ $type }`.
variable-type-other = `{ $name }` muss von anderem Typ sein, hat aber den Typ `{ $type }`.
variable-columns-missing = Diese Spalten fehlen: `{ $columns }`.
variable-columns-extra = Diese Spalten gehören nicht hinein: `{ $columns }`.
variable-columns-twice = Eine Spalte kommt mehrfach vor.
variable-old-index = `reset_index()` behält den alten Index als Spalte, wenn Sie nicht `drop=True` angeben.
variable-column-order = Die Einträge stimmen, aber die Spalten stehen in anderer Reihenfolge als verlangt.
variable-row-order = Die Einträge stimmen, stehen aber in anderer Reihenfolge als verlangt.
variable-shape = Die Form ist `{ $actual }`, sollte aber `{ $expected }` sein.
variable-too-few = Es sind zu wenige { $axes ->
        [2] Zeilen
       *[1] Einträge
    }: Bei Ihnen sind es { $count }. Ist eine Bedingung zu streng, oder wurde zu viel entfernt?
variable-too-many = Es sind zu viele { $axes ->
        [2] Zeilen
       *[1] Einträge
    }: Bei Ihnen sind es { $count }.
variable-gaps = Es gibt fehlende Werte (NaN), wo keine sein sollten. Methoden wie `dropna` und `fillna` geben ein neues Objekt zurück; weisen Sie ihr Ergebnis also zu.
variable-nan = Ihr Wert ist NaN. Das kommt von einem undefinierten Schritt wie 0/0 oder dem Mittelwert einer leeren Auswahl, oder von einem fehlenden Wert in den Daten, mit denen Sie rechnen.
variable-duplicates = Manche Zeilen kommen mehrfach vor.
variable-index-not-reset = Die Einträge stimmen, aber der Index sollte ab 0 zählen. Filtern und Sortieren behalten die alten Zeilenlabels: siehe `reset_index(drop=True)`.
variable-index-lost = Die Einträge stimmen, aber der Index zählt nur ab 0. Behalten Sie die eigenen Labels der Zeilen.
variable-index = Die Einträge stimmen, ihre Labels im Index aber nicht.
variable-columns-differ = Die Form stimmt, aber es gibt falsche Einträge in: `{ $columns }`.
variable-differs = `{ $name }` hat den richtigen Typ, aber der Wert stimmt nicht.
variable-as-text = Wo Zahlen stehen sollten, stehen Strings. Wandeln Sie sie um, etwa mit `pd.to_numeric`.
variable-exact-text = Groß- und Kleinschreibung und Leerzeichen zählen.
variable-rounded = Falls Sie das Ergebnis gerundet oder abgetippt haben, weisen Sie stattdessen den berechneten Wert zu.
variable-percent = Das ist in Prozent angegeben. Gefragt ist ein Anteil.
variable-share = Das ist um einen festen Faktor zu klein. Fragt die Aufgabe nach Prozent?
variable-wrong_sign = Das Vorzeichen ist falsch.
variable-complement = Das gehört zum entgegengesetzten Fall. Prüfen Sie die Richtung Ihrer Bedingung.
variable-transposed = Zeilen und Spalten sind vertauscht.
variable-extra_axis = Die Zahlen stimmen, stecken aber in einer zusätzlichen Achse der Länge 1. Holen Sie sie heraus, etwa mit `.item()` oder `.squeeze()`.
variable-rule-rows = { $counts ->
        [yes] Die Reihenfolge der Zeilen zählt.
       *[no] Die Reihenfolge der Zeilen ist beliebig.
    }
variable-rule-columns = { $counts ->
        [yes] Die Reihenfolge der Spalten zählt.
       *[no] Die Reihenfolge der Spalten ist beliebig.
    }
variable-rule-plain-index = Der Index muss ab 0 zählen.
variable-rule-index = Die Labels im Index zählen; setzen Sie ihn also nicht zurück.
variable-rule-unrounded = Runden Sie nur, wenn die Aufgabe es verlangt.
