proof-stub = Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
proof-complete = Der Beweis ist vollständig: Jeder Schritt stimmt, und keiner stützt sich auf die Behauptung.
proof-progress = Für den tragfähigen Teil Ihrer Kette erhalten Sie Teilpunkte.
proof-undecided = Ein Schritt ließ sich nicht entscheiden; das muss sich ein Mensch ansehen. Einfachere Ausdrücke können es klären.
proof-no-steps = Das ist ein einzelner Ausdruck, ohne einen Schritt.
proof-format = Schreiben Sie eine einzige Kette gleicher Ausdrücke von { $start } bis { $end }, verbunden durch `=`, ohne Wörter und Pfeile.
proof-remarks = Anmerkungen neben der Kette, etwa `{ $remark }`, wurden übergangen. Es zählt nur die Kette selbst.
proof-unreadable-line = Das ist Ausdruck { $number } Ihrer Kette.
proof-false-step = Schritt { $number } ist der erste falsche: { $before } ist nicht gleich { $after }.
proof-gap = Schritt { $number }, von { $before } zu { $after }, stimmt, ist aber nicht begründet: Hier fehlt ein Zwischenschritt.
proof-gap-advice = Setzen Sie die Definition ein und zeigen Sie mindestens eine Form, die zwischen den beiden Seiten liegt. 0 zu addieren oder mit 1 zu multiplizieren zählt nur, wenn Sie damit weiterrechnen.
proof-gap-advice-algebra = Zeigen Sie mindestens eine Form, die zwischen den beiden Seiten liegt. 0 zu addieren oder mit 1 zu multiplizieren zählt nur, wenn Sie damit weiterrechnen.
proof-gap-advice-definition = Formen Sie den Ausdruck um, bis die Definition darin zu sehen ist, und setzen Sie erst dann den Namen der Funktion ein.
proof-gap-advice-derivative = Setzen Sie die Definition ein und zeigen Sie, was die Ableitungsregeln ergeben, bevor Sie umformen.
proof-gap-advice-rules = Erlaubt sind nur die Definitionen und die in der Aufgabe genannten Regeln. Setzen Sie die Definition ein und formen Sie von dort aus um.
proof-wrong-end = Ihre Kette endet bei { $last }, muss aber bei { $goal } enden.
proof-wrong-start = Ihre Kette beginnt bei { $first }, muss aber von { $start } zu { $end } führen oder umgekehrt.

## Beside a step of the chain

proof-note-counterexample = Bei { $point } ergibt das { $after }, der Ausdruck davor aber { $before }.
proof-note-values = Das ergibt { $after }, der Ausdruck davor aber { $before }.
proof-note-slightly = Das liegt nahe am Ausdruck davor, ist ihm aber nicht gleich.
proof-unreal = Bei { $point } hat eine Seite dieses Schritts keinen reellen Wert.
proof-note-claim = Dieser Schritt ist die Behauptung selbst oder benutzt sie.
proof-note-unexplained = Das folgt nicht unmittelbar aus den Definitionen und den erlaubten Regeln.
proof-note-undecided = Dieser Schritt ließ sich nicht entscheiden.
proof-note-entry = Bei { $point } ist der Eintrag { $entry } hier { $after }, im Ausdruck davor aber { $before }.
proof-note-shape = Das hat das Format { $after }, der Ausdruck davor aber das Format { $before }.

## Why a step is false, and why a proof is none

proof-law-log-sum = Der Logarithmus einer Summe lässt sich nicht aufteilen, wie es mit { $part } geschehen ist. Es gilt ln(a·b) = ln a + ln b.
proof-law-log-product = Bei { $part } wurde ein Logarithmengesetz falsch angewandt. Der Logarithmus macht aus einem Produkt eine Summe und aus einem Quotienten eine Differenz.
proof-law-exp-sum = Eine Summe im Exponenten wird zu einem Produkt, nicht zu einer Summe: e^(a+b) = e^a·e^b. Sehen Sie sich { $part } noch einmal an.
proof-law-exponent = Bei { $part } wurde ein Potenzgesetz falsch angewandt. Es gilt e^a·e^b = e^(a+b), (e^a)^b = e^(a·b) und e^(-a) = 1/e^a.
proof-law-power-sum = Potenz, Wurzel oder Inverse einer Summe lassen sich nicht gliedweise bilden, wie es mit { $part } geschehen ist. Für das Quadrat gilt (a+b)² = a² + 2ab + b².
proof-law-denominator = Eine Summe im Nenner lässt sich nicht aufteilen, wie es mit { $part } geschehen ist. Das geht nur im Zähler.
proof-law-fractions = Die Brüche in { $part } lassen sich nicht Zähler zu Zähler und Nenner zu Nenner addieren. Bringen Sie sie zuerst auf einen gemeinsamen Nenner.
proof-law-cancel = In { $part } wurde aus einer Summe gekürzt. Kürzen lässt sich nur ein Faktor des ganzen Zählers und des ganzen Nenners.
proof-law-expand = { $part } wurde mit einem Faktor erweitert, der nicht jeden Summanden in Zähler und Nenner erreicht hat.
proof-law-sign = Ein Minus vor einer Klammer dreht das Vorzeichen jedes Summanden darin um, nicht nur des ersten. Sehen Sie sich { $part } noch einmal an.
proof-law-factor = Ein Faktor an einer Klammer multipliziert jeden Summanden darin, nicht nur einen. Sehen Sie sich { $part } noch einmal an.
proof-law-linear = Die Funktion in { $part } ist nicht linear: Eine Summe, ein Faktor oder ein Minus lässt sich nicht herausziehen.
proof-law-reverse = Beim Transponieren oder Invertieren eines Produkts kehrt sich die Reihenfolge um: (AB)ᵀ = BᵀAᵀ. Sehen Sie sich { $part } noch einmal an.
proof-law-sum-product = Eine Summe von Produkten ist nicht das Produkt der Summen. Sehen Sie sich { $part } noch einmal an.
proof-law-product-rule = { $part } lässt sich nicht Faktor für Faktor ableiten. Die Produktregel lautet (uv)′ = u′v + uv′.
proof-law-quotient-rule = Bei { $part } wurde die Quotientenregel falsch angewandt. Sie lautet (u/v)′ = (u′v − uv′)/v².
proof-law-chain-rule = Eine innere Ableitung fehlt. Nach der Kettenregel kommt die Ableitung von { $part } als Faktor hinzu.
proof-law-value = Für { $part } wurde ein falscher Wert eingesetzt: Es gilt ln 1 = 0 und e^0 = 1.
proof-law-symmetric = Hier wird { $part } wie das eigene Transponierte behandelt, muss aber nicht symmetrisch sein.
proof-law-constant-term = Ein Summand ohne den Laufindex wird für jeden Wert des Index einmal addiert, nicht nur ein einziges Mal. Sehen Sie sich { $part } noch einmal an.
proof-step-factor = Die beiden unterscheiden sich um einen konstanten Faktor. Suchen Sie nach einer Zahl, die fehlt oder zu viel ist.
proof-special-case = Das zeigt die Behauptung nur für { $point }. Ein Beweis muss für jeden Wert gelten; behalten Sie also die Variable in jeder Zeile.
proof-converse = Hier geht es um { $own }, mit den Funktionen in umgekehrter Reihenfolge. Das ist die Umkehrung; in der Behauptung geht es um { $due }.
proof-from-the-claim = Das geht von der Behauptung aus und folgert etwas anderes. Das ist die Umkehrung; die Behauptung muss am Ende herauskommen.
proof-one-slip = Bis auf einen Flüchtigkeitsfehler ist der Beweis vollständig; dafür gibt es die Hälfte der Punkte.
