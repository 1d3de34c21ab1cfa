doubt-statement = Diese Antwort lässt sich nicht automatisch bewerten, weil sie von einer Anweisung abhängen kann, die nicht zu Ende lief:
doubt-python = Diese Antwort lässt sich nicht automatisch bewerten. Sie kann von einer Anweisung abhängen, die Python { $needed } oder neuer braucht, und hier läuft ein älteres:
doubt-library = Diese Antwort hängt möglicherweise von der Bibliothek `{ $library }` ab, die hier nicht installiert ist. Sie lässt sich daher nicht automatisch bewerten.
doubt-closed = Diese Antwort lässt sich nicht automatisch bewerten. Sie braucht ein Modul, das hier installiert, aber für die Bewertung gesperrt ist. Die Kursleitung kann es unter `libraries` freigeben.
doubt-overtime = Ihre Abgabe hat insgesamt mehr als { $limit } s gebraucht, daher wurde diese Antwort nicht zu Ende geprüft. Suchen Sie nach langsamem Code außerhalb Ihrer Antworten.
doubt-not-loaded = Ihre Datei ließ sich nicht bis zum Ende ausführen, daher wurde diese Antwort nicht geprüft.
doubt-without = Ohne das besteht sie nicht:
