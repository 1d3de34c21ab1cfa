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
formula-doubt-sum = Es bleibt offen, wie weit das Summenzeichen reicht. Setzen Sie Klammern um das, was summiert wird.
formula-doubt-list = Ein Komma zwischen Ziffern kann zwei Einträge trennen oder ein Dezimalkomma sein. Setzen Sie ein Leerzeichen dahinter oder schreiben Sie einen Punkt.
formula-doubt-row = `X_i` kann ein Zeilen- oder ein Spaltenvektor sein. Schreiben Sie `X_{"{"}i,:{"}"}` für die Zeile oder `x_i` für dieselben Einträge als Spalte.
formula-doubt-axis = Ein einzelner Index an einer Matrix kann eine Zeile oder eine Spalte meinen. Eindeutig sind `X[i, :]` und `X[:, j]`.
formula-doubt-star = Zwischen quadratischen Matrizen lässt sich `*` auf zwei Arten lesen. Eindeutig sind `A @ B` und `A ⊙ B`.
formula-doubt-dot = Zwischen Vektoren lässt sich `·` auf zwei Arten lesen. Eindeutig sind `a^T b` und `a ⊙ b`.
formula-doubt-bars = Einfache Striche um einen Vektor oder eine Matrix lassen sich verschieden lesen. Eindeutig sind `abs(…)`, `norm(…)` und `det(…)`.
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
formula-unsupported = `{ $symbol }` lässt sich nicht prüfen. Geben Sie einen einzigen reellen Ausdruck an, ohne Ungleichung, ± oder imaginäre Einheit.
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
formula-definition = Eine Definition hat die Form `f(u) = 1/(1+u)` oder `S = e^x + e^y`.
formula-too-long = Sie ist länger als { $limit } Zeichen. Kürzen Sie sie.
formula-too-deep = Sie ist tiefer als { $limit } Ebenen verschachtelt. Vereinfachen Sie sie.
formula-too-complex = Sie ist zu groß, um geprüft zu werden. Vereinfachen Sie sie.
formula-too-many-steps = Sie hat mehr als { $limit } Ausdrücke. Kürzen Sie sie.
formula-number-too-long = Eine Zahl darin hat mehr als etwa 1200 Ziffern. Vereinfachen Sie sie.

## Vectors and matrices

formula-counterexample-entry = Bei { $point } ergibt Ihre Formel im Eintrag { $entry } den Wert { $own }, richtig wäre { $due }.
formula-counterexample-slope = Bei { $point } hat Ihre Formel die Ableitung { $own }, richtig wäre { $due }.
formula-agrees-sizes = Das stimmt: Es gleicht der Lösung an allen { $count } geprüften Stellen, bei mehreren Größen, auf mehr als 30 Ziffern.
formula-wrong-entries = Nicht alle Einträge sind richtig.
formula-wrong-shape = Ihre Antwort hat das Format { $own }, die Lösung aber das Format { $due }. Vektoren sind Spalten, und eine Zahl zählt als 1×1.
formula-shapes-product = Die Formate passen nicht zusammen: { $left } ist { $left_shape }, und { $right } ist { $right_shape }. Ein Matrixprodukt braucht links so viele Spalten wie rechts Zeilen.
formula-shapes-columns = Die Formate passen nicht zusammen: { $left } ist { $left_shape }, und { $right } ist { $right_shape }, denn Vektoren sind Spalten. Schreiben Sie `a^T b` für das Skalarprodukt, `a b^T` für das äußere Produkt und `a ⊙ b` für das elementweise.
formula-shapes-sum = Die Formate passen nicht zusammen: { $left } ist { $left_shape }, und { $right } ist { $right_shape }. Sie lassen sich daher nicht addieren oder subtrahieren.
formula-shapes-elementwise = Die Formate passen nicht zusammen: { $left } ist { $left_shape }, und { $right } ist { $right_shape }. Sie lassen sich daher nicht elementweise verknüpfen.
formula-shapes-square = { $part } ist { $part_shape }, aber nur eine quadratische Matrix hat eine Inverse, eine Spur, eine Determinante oder eine Diagonale.
formula-shapes-number = { $part } ist { $part_shape }, an dieser Stelle muss aber eine einzelne Zahl stehen.
formula-shapes-vector = `{ $name }` braucht einen Vektor oder einen Laufindex, aber { $part } ist eine einzelne Zahl.
formula-size-open = Es bleibt offen, wie weit eine Summe läuft oder wie groß ein `I` oder ein Einsvektor ist. Geben Sie der Summe Grenzen oder schreiben Sie `I_n`.
formula-index-open = Es bleibt offen, über welchen Index eine Summe läuft. Schreiben Sie ihn unter das Zeichen, etwa `sum_i`.
formula-index-count = { $part } ist { $part_shape } und hat daher nicht so viele Indizes.
formula-index-range = Der Index { $index } läuft bis { $size } und passt daher nicht an seine Stelle in { $part }: Das ist { $part_shape }.
formula-index-zero = Indizes beginnen hier bei 1, nicht bei 0.
formula-index-unbound = Der Index { $name } hat hier keinen Wert: Keine Summe läuft über ihn.
formula-not-a-vector = `{ $name }` ist hier eine einzelne Variable, daher kann keine Summe über ihren Index laufen. Dafür müsste sie als Vektor deklariert sein.
formula-ragged = Die Zeilen dieser Matrix sind nicht alle gleich lang.
formula-limits = Die Grenzen dieses Zeichens ließen sich nicht lesen. Schreiben Sie sie wie in `sum_(i=1)^n`, `int_0^1` oder `lim_(x->0)`.
formula-differential = Bei diesem Integral fehlt die Integrationsvariable. Beenden Sie es mit `dx`.

## What may be right, but cannot be checked

formula-for-a-person = Es kann trotzdem stimmen; das muss sich dann ein Mensch ansehen. In der Schreibweise des Blatts wird es sofort geprüft.
formula-unknown-command = Die Prüfung kennt `{ $name }` nicht.
formula-tensor = Die Ableitung von { $part } nach { $by } hat mehr als zwei Indizes. Schreiben Sie sie komponentenweise.
formula-block = { $part } ist keine einzelne Zahl, und eine Blockmatrix lässt sich nicht prüfen.
formula-matrix-norm = Diese Norm der Matrix { $part } lässt sich nicht prüfen. Für die Wurzel der Quadratsumme schreiben Sie den Index `F`.
formula-forbid-sum = Die Antwort darf kein Summen- oder Produktzeichen enthalten. Rechnen Sie es aus oder verwenden Sie die Matrixform.
formula-require-sum = Die Antwort muss mit einem Summen- oder Produktzeichen geschrieben sein.
formula-forbid-integral = Die Antwort darf kein Integralzeichen enthalten. Rechnen Sie das Integral aus.
formula-require-integral = Die Antwort muss als Integral geschrieben sein.
formula-forbid-limit = Die Antwort darf kein Limeszeichen enthalten. Rechnen Sie den Grenzwert aus.
formula-require-limit = Die Antwort muss als Grenzwert geschrieben sein.
formula-forbid-index = Die Antwort darf keine Indizes enthalten. Schreiben Sie sie mit ganzen Vektoren und Matrizen.
formula-require-index = Die Antwort muss komponentenweise geschrieben sein, mit Indizes.

## Likely causes

formula-cause-transposed = Das ist das Transponierte des Richtigen: Zeilen und Spalten sind vertauscht.
formula-cause-order = Die Faktoren von { $part } stehen in der falschen Reihenfolge. Beim Matrixprodukt kommt es auf die Reihenfolge an.
formula-cause-transpose = In { $part } fehlt eine Transposition, oder eine steht falsch.
formula-cause-product = In { $part } steht die falsche Art von Produkt. Nebeneinander bedeutet Matrixprodukt, und `⊙` multipliziert elementweise.
formula-cause-identity = Eine Zahl, die zu einer Matrix addiert wird, kommt zu jedem Eintrag hinzu. Soll sie nur auf die Diagonale, braucht { $part } die Einheitsmatrix `I`.
formula-cause-diag = { $part } ist ein Vektor, an dieser Stelle muss aber eine Diagonalmatrix stehen: `diag(…)` bildet sie.
formula-cause-mean-missing = Ein Faktor { $factor } fehlt. Ist hier ein Mittelwert oder eine Summe gemeint?
formula-cause-mean-extra = Ein Faktor { $factor } ist zu viel. Ist hier ein Mittelwert oder eine Summe gemeint?
formula-cause-size = { $own } steht, wo eine andere Größe hingehört. Prüfen Sie, was gezählt wird.
formula-cause-sum-missing = Eine Summe fehlt: Das sind die Summanden, aber sie werden nicht addiert.
formula-cause-sum-limits = Die Grenzen von { $part } stimmen nicht, sodass ein Summand fehlt oder zu viel ist.
formula-cause-indices = Die beiden Indizes von { $part } sind vertauscht.
formula-cause-index = { $part } hat den falschen Index.
formula-cause-diagonal-only = Das gilt nur im Fall { $case }. Berechnen Sie auch den anderen Fall; `δ_ij` fasst beide in einer Formel zusammen.
formula-cause-inner = Eine innere Ableitung fehlt. Nach der Kettenregel kommt die Ableitung von { $part } als Faktor hinzu.
formula-cause-one-sign = Ein einzelnes Vorzeichen ist falsch, und zwar in { $part }.
formula-cause-term-factor = Der Summand { $part } weicht um einen konstanten Faktor ab.
formula-cause-whole-array = Das ist der ganze Vektor oder die ganze Matrix, und als solche richtig. Gefragt ist aber ein einzelner Eintrag, mit Indizes.
formula-cause-slip = Sehen Sie sich { $part } an: Eine kleine Änderung dort macht Ihre Formel richtig.
