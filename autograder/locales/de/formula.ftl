formula-stub = Ihre Antwort gehört zwischen die Anführungszeichen

## How the answer was read

formula-read = Ihre Antwort wurde als { $formula } gelesen.
formula-doubt-exponent = Ein Exponent ohne Klammern lässt sich auf zwei Arten lesen. Eindeutig sind `e^(2x)` und `e^2 * x`.
formula-doubt-tower = Eine Potenz einer Potenz lässt sich auf zwei Arten lesen. Eindeutig sind `e^(x^2)` und `(e^x)^2`.
formula-doubt-divisor = Ein Produkt nach `/` lässt sich auf zwei Arten lesen. Eindeutig sind `1/(2x)` und `(1/2) * x`.
formula-doubt-argument = Eine Funktion ohne Klammern lässt sich auf zwei Arten lesen. Eindeutig sind `ln(a/b)` und `ln(a)/b`.
formula-doubt-bare = Eine Funktion ohne Klammern lässt sich auf zwei Arten lesen. Eindeutig sind `ln(a*b)` und `ln(a)*b`.
formula-doubt-derivative = Es bleibt offen, wie weit `d/dx` reicht. Eindeutig sind `d/dx (a*b)` und `(d/dx a) * b`.
formula-doubt-comma = Was im Logarithmus nach dem Komma steht, wurde als Basis gelesen. Schreiben Sie eine Dezimalzahl dort mit Punkt.
formula-doubt-thousands = Ein Komma zwischen Ziffern wurde als Dezimalkomma gelesen. Schreiben Sie Tausender ohne Trennzeichen.
formula-doubt-scientific = Eine Zahl wie `2e+3` wurde als 2000 gelesen. Für die eulersche Zahl schreiben Sie `2*e + 3`.
formula-doubt-mixed = Eine ganze Zahl vor einem Bruch kann eine gemischte Zahl oder ein Faktor sein. Eindeutig wird es mit `+` oder `*` dazwischen.
formula-doubt-name = Buchstaben, die einen Funktionsnamen ergeben, wurden als diese Funktion gelesen. Für ein Produkt setzen Sie `*` dazwischen.

## The value

formula-proved = Das stimmt: Die Gleichheit mit der Lösung wurde bewiesen.
formula-agrees = Das stimmt: Es gleicht der Lösung an allen { $count } geprüften Stellen auf mehr als 30 Ziffern.
formula-right = Das stimmt: Es gleicht der Lösung auf mehr als 30 Ziffern.
formula-right-float = Das stimmt, bis auf die Rundung von Pythons Gleitkommazahlen.
formula-undecided = Ob das der Lösung gleicht, ließ sich nicht entscheiden; das muss sich ein Mensch ansehen. Eine einfachere Form Ihrer Antwort kann es klären.
formula-overflow = Eine Zahl darin ist zu groß, um sie auszurechnen. Vereinfachen Sie die Antwort.
formula-wrong-value = Das ist nicht der richtige Wert.
formula-counterexample = Bei { $point } ergibt Ihre Formel { $own }, richtig wäre { $due }.
formula-differs-slightly = Bei { $point } liegt Ihre Formel nahe am richtigen Wert, trifft ihn aber nicht.
formula-differs-at = Bei { $point } hat Ihre Formel nicht den richtigen Wert.
formula-unreal = Das hat keinen reellen Wert. Suchen Sie nach einer Division durch 0 oder nach Wurzel oder Logarithmus einer negativen Zahl.
formula-unreal-at = Bei { $point } hat Ihre Formel keinen reellen Wert, die Lösung aber schon. Suchen Sie nach einer Division durch 0 oder nach Wurzel oder Logarithmus einer negativen Zahl.
formula-false-part = Der letzte Ausdruck stimmt, ist aber nicht gleich { $part }, was davor steht.
formula-sign = Nur das Vorzeichen ist falsch. Suchen Sie nach einem Minus, das fehlt oder zu viel ist.
formula-factor = Ihre Antwort weicht um einen konstanten Faktor ab. Suchen Sie nach einer Zahl, die fehlt oder zu viel ist, etwa einer inneren Ableitung.
formula-constant = Ihre Antwort enthält keine Variable, gefragt ist aber eine Formel. Schreiben Sie sie in Anführungszeichen.
formula-rounded = Ihre Antwort enthält eine Dezimalzahl. Falls sie gerundet ist, verwenden Sie den exakten Bruch oder die Konstante.

## The form

formula-wrong-form = Der Wert stimmt, die Form aber nicht.
formula-forbid-function = Die Antwort darf `{ $name }` nicht enthalten. Setzen Sie die Definition ein oder formen Sie um.
formula-require-function = Die Antwort muss durch `{ $name }` ausgedrückt sein.
formula-forbid-derivative = Die Antwort darf kein Ableitungszeichen enthalten. Führen Sie die Ableitung aus.
formula-require-derivative = Die Antwort muss mit einem Ableitungszeichen geschrieben sein.
formula-forbid-decimal = Die Antwort darf keine Dezimalzahlen enthalten. Verwenden Sie Brüche.
formula-require-decimal = Die Antwort muss mit einer Dezimalzahl geschrieben sein.
formula-forbid-number = Die Antwort muss die Rechnung zeigen, nicht nur ihr Ergebnis.
formula-require-number = Die Antwort muss eine einzelne Zahl oder ein Bruch sein. Rechnen Sie sie aus.
formula-forbid-fraction = Die Antwort darf kein einzelner Bruch sein. Zerlegen Sie ihn.
formula-require-fraction = Die Antwort muss ein einzelner Bruch sein. Bringen Sie alles auf einen Nenner.
formula-forbid-expanded = Die Antwort darf nicht ausmultipliziert sein.
formula-require-expanded = Die Antwort muss ausmultipliziert sein.
formula-forbid-factored = Die Antwort darf kein Produkt von Klammern sein.
formula-require-factored = Die Antwort muss in Faktoren zerlegt sein.

## What cannot be read

formula-unreadable = Die Antwort ließ sich nicht lesen.
formula-unreadable-at = Der Text ließ sich bei Zeichen { $position } nicht lesen, hier mit ▶ markiert: `{ $excerpt }`
formula-malformed = Die Antwort kam nicht in einer prüfbaren Form an. Schreiben Sie sie als Zeichenkette.
formula-empty = Sie enthält keine Formel.
formula-raw-string = Python hat einen Backslash mit dem Buchstaben danach in ein Steuerzeichen verwandelt. Setzen Sie ein `r` vor das öffnende Anführungszeichen, wie in `r"\sigma(x)"`.
formula-tuple = Ohne Anführungszeichen liest Python ein Komma als Aufzählung zweier Zahlen (ein Tupel). Schreiben Sie eine Dezimalzahl als `1.5` oder als `"1,5"`.
formula-type = Sie hat den Typ `{ $name }`. Geben Sie eine Formel als Zeichenkette, Zahl oder SymPy-Ausdruck an.
formula-not-finite = Sie ist `{ $value }` und damit keine reelle Zahl.
formula-unknown-name = `{ $name }` hat hier keine Bedeutung. Die Variablen dieser Aufgabe sind: { $variables }.
formula-unknown-name-in-value = `{ $name }` hat hier keine Bedeutung. Die Antwort ist eine Zahl, ohne Variable und ohne Wort.
formula-unknown-function = Die Funktion `{ $name }` ist hier nicht bekannt.
formula-misspelt = `{ $name }` hat hier keine Bedeutung. Meinten Sie `{ $suggestion }`?
formula-symbol = `{ $symbol }` kann hier nicht stehen. Entfernen Sie es oder prüfen Sie, was davor steht.
formula-approximately = Gefragt ist eine exakte Antwort. Lassen Sie die Näherung weg.
formula-dots = Punkte lassen etwas aus, und das lässt sich nicht prüfen. Schreiben Sie es aus, eine periodische Dezimalzahl als Bruch.
formula-unsupported = `{ $symbol }` lässt sich nicht prüfen. Geben Sie einen reellen Ausdruck an, ohne Summenzeichen, Integral, Grenzwert, Ungleichung oder imaginäre Einheit.
formula-unopened = Dieses `{ $symbol }` schließt eine Klammer, die nie geöffnet wurde.
formula-unclosed = Diese Klammer wird nie geschlossen: Es fehlt ein `{ $symbol }`.
formula-comma = Hier kann kein Komma oder Semikolon stehen. Ein Dezimalkomma hat auf beiden Seiten direkt Ziffern.
formula-operand-missing = Hier fehlt eine Zahl, eine Variable oder eine Klammer.
formula-two-numbers = Zwei Zahlen folgen aufeinander. Setzen Sie ein Rechenzeichen wie `*` dazwischen.
formula-number-after-name = Meinen Sie `{ $name }^{ $number }` oder `{ $name }*{ $number }`? Schreiben Sie das Rechenzeichen dazu.
formula-argument-missing = Bei `{ $name }` fehlt das Argument. Setzen Sie es in Klammern hinter den Namen.
formula-arguments = Diese Argumente passen nicht zu `{ $name }`. Falls ein Komma als Dezimalkomma gemeint ist, schreiben Sie einen Punkt.
formula-inverse = Der Exponent -1 am Funktionsnamen kann die Umkehrfunktion oder den Kehrwert meinen. Nennen Sie die Umkehrfunktion oder schreiben Sie `1/f(x)`.
formula-which-variable = Der Strich sagt nicht, nach welcher Variablen abgeleitet wird. Schreiben Sie `d/dx (...)`.
formula-derivative-sign = Dieses `d` ist hier weder Variable noch vollständiges Ableitungszeichen. Schreiben Sie eine Ableitung als `d/dx (...)`.
formula-no-derivative = Die Ableitung von `{ $name }` wird nicht unterstützt. Schreiben Sie sie anders.
formula-arrow = `{ $symbol }` verbindet Aussagen, prüfen lassen sich aber nur gleiche Ausdrücke. Verbinden Sie diese mit `=`.
formula-separate-equations = Sie enthält getrennte Gleichungen: Eine Zeile beginnt anders, als die Zeile davor endet. Rechnen Sie nur von einer Seite aus, bis zur anderen.
formula-definition = Eine Definition hat die Form `f(u) = 1/(1+u)`.
formula-too-long = Sie ist länger als { $limit } Zeichen. Kürzen Sie sie.
formula-too-deep = Sie ist tiefer als { $limit } Ebenen verschachtelt. Vereinfachen Sie sie.
formula-too-complex = Sie ist zu groß, um geprüft zu werden. Vereinfachen Sie sie.
formula-too-many-steps = Sie hat mehr als { $limit } Ausdrücke. Kürzen Sie sie.
formula-number-too-long = Eine Zahl darin hat mehr als etwa 1200 Ziffern. Vereinfachen Sie sie.
