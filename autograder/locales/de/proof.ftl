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
