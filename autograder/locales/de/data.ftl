data-module-changed = Sie haben `{ $file }` geändert. Die Bewertung verwendet diese Datei so, wie sie ausgegeben wurde. Schreiben Sie eigenen Code deshalb in Ihr Notebook oder Skript.
data-unread = Diese Antwort hängt vielleicht von einer Ihrer Dateien ab, die nicht gelesen wurde, weil sie leer oder zu groß ist. Eine Datendatei darf bis zu { $limit } MB groß sein.
data-file-changed = `{ $file }` ist nicht mehr so, wie die Datei ausgegeben wurde. Die Bewertung verwendet das Original und kann daher anders ausfallen. Laden Sie die Datei neu herunter und speichern Sie eigene Ergebnisse unter einem anderen Namen.
data-file-missing = `{ $file }` gehört zu diesem Blatt, fehlt aber in seinem Ordner. Laden Sie die Datei neu herunter.
data-hand-in-too = Ihr Code nennt diese eigenen Dateien: { $files }. Wenn eine Antwort eine davon braucht, geben Sie sie mit ab.
data-answer-missing = Es gibt keine Datei `{ $file }`.
data-bundle = Führen Sie diese Zelle zuerst aus. Sie richtet die Daten und den Selbsttest ein.
