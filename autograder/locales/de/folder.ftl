folder-too-large = Ihre Skripte und Notebooks sind zusammen größer als { $limit } MB und wurden deshalb nicht gelesen. Meist genügt es, die Ausgaben im Notebook zu löschen.
folder-too-many-files = Ihre Abgabe enthält mehr als { $limit } Dateien und Ordner und wurde deshalb nicht gelesen. Gebraucht wird nur Ihr Notebook oder Skript.
folder-link = `{ $file }` ist eine Verknüpfung, und Verknüpfungen werden nicht verfolgt. Gebraucht wird die Datei selbst.
folder-unreadable = Ihre Dateien konnten nicht gelesen werden ({ $reason }).
folder-zip-unreadable = Aus `{ $file }` ließ sich kein Notebook und kein Skript lesen: Die Datei ist leer, beschädigt, durch ein Passwort geschützt oder keine gewöhnliche ZIP-Datei. Geben Sie das Notebook oder Skript selbst ab.
folder-zip-too-large = Ihre ZIP-Dateien sind zusammen größer als { $limit } MB und wurden deshalb nicht geöffnet. Nötig ist nur Ihr Notebook oder Skript.
