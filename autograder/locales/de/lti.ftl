## Getting in

lti-index-title = sigmagrade läuft
lti-index = Öffnen Sie das Übungsblatt in Ihrer Lernplattform, um hierher zu gelangen.
lti-refused-title = Das hat nicht geklappt
lti-launch-again = Sie sind hier nicht oder nicht mehr angemeldet. Öffnen Sie das Übungsblatt erneut in Ihrer Lernplattform.
lti-launch-refused = Die Anmeldung ließ sich nicht bestätigen. Öffnen Sie das Übungsblatt erneut in Ihrer Lernplattform. Geschieht das wieder, nennen Sie dem Lehrteam diesen Grund: `{ $reason }`
lti-lms-declined = Ihre Lernplattform hat Sie nicht angemeldet. Melden Sie sich dort an und öffnen Sie das Übungsblatt erneut.
lti-keys-unreachable = Die Anmeldung ließ sich nicht bestätigen, weil Ihre Lernplattform ihre Schlüssel nicht geliefert hat. Versuchen Sie es in einer Minute noch einmal.
lti-unknown-platform = Diese Lernplattform ist hier nicht oder nicht eindeutig registriert. Der Betreiber braucht diese Angaben: Aussteller `{ $issuer }`, Client-ID `{ $client }`.
lti-unknown-deployment = Diese Installation des Tools ist nicht freigeschaltet. Der Betreiber von sigmagrade erledigt das mit `autograder serve allow`, für die Plattform `{ $platform }` und das Deployment `{ $deployment }`.
lti-no-role = Nur Studierende und Lehrende dieses Kurses können das Übungsblatt öffnen.
lti-only-instructors = Das ist Lehrenden vorbehalten.
lti-only-students = Nur Studierende können abgeben. Zum Ausprobieren dient die Studierendenansicht Ihrer Lernplattform.
lti-no-assignment = Dieser Link führt zu keinem Übungsblatt. Bitte sagen Sie dem Lehrteam Bescheid.
lti-name-assignment = Dieser Link nennt kein Übungsblatt des Kurses. Bearbeiten Sie die Aktivität und wählen Sie ihren Inhalt aus, oder geben Sie ihr den angepassten Parameter `assignment=NAME`. Die Namen lauten: { $names }.
lti-form-expired = Dieses Formular gilt nicht mehr, und es wurde nichts gespeichert. Öffnen Sie das Übungsblatt erneut in Ihrer Lernplattform.
lti-other-person = Es wurde nichts abgegeben oder gespeichert: Seit Sie die Seite geöffnet haben, hat sich in diesem Browser eine andere Person angemeldet. Melden Sie sich selbst in Ihrer Lernplattform an und öffnen Sie das Übungsblatt erneut.
lti-sign-out = Abmelden
lti-signed-out-title = Sie sind abgemeldet
lti-signed-out = Melden Sie sich an einem geteilten Rechner auch von Ihrer Lernplattform ab. Um zurückzukehren, öffnen Sie das Übungsblatt dort erneut.
lti-bad-request = Diese Anfrage ist unverständlich, und es wurde nichts gespeichert.
lti-not-found = Diese Seite gibt es nicht, oder sie ist nicht für Sie bestimmt.
lti-server-error = Bei uns ist etwas schiefgegangen. Falls Sie gerade abgeben wollten, sehen Sie unter „Ihre Versuche“ nach, ob Ihre Datei angekommen ist.
lti-window-title = Weiter in einem neuen Fenster
lti-window-why = Ihr Browser blockiert das Cookie, das dieses Übungsblatt innerhalb Ihrer Lernplattform braucht. In einem eigenen Fenster funktioniert es wie gewohnt.
lti-window-open = In neuem Fenster öffnen
lti-window-later = Falls es sich nicht öffnet, laden Sie diese Seite neu und versuchen Sie es noch einmal.
lti-cookies-off = Ihr Browser blockiert alle Cookies dieser Website. Erlauben Sie sie und öffnen Sie das Übungsblatt erneut in Ihrer Lernplattform.

## Registration and deep linking

lti-register-title = sigmagrade registrieren
lti-register-what = Damit verbinden Sie sigmagrade mit `{ $lms }`. Es erhält Namen und Kennungen aller, die es öffnen, und trägt Punkte in die Bewertungen ein.
lti-register = Registrieren
lti-registered-title = sigmagrade ist registriert
lti-registered = Aktivieren Sie das Tool nun in Ihrer Lernplattform.
lti-registered-deployment = Sobald das Tool installiert ist, nennen Sie dem Betreiber von sigmagrade die Deployment-ID. Freigeschaltet wird sie mit `autograder serve allow { $platform } DEPLOYMENT`.
lti-registered-close = Fertig
lti-invitation-invalid = Diese Einladung ist verbraucht, abgelaufen oder falsch abgeschrieben. Der Betreiber von sigmagrade erzeugt mit `autograder serve invite` eine neue.
lti-invitation-how = Diese Einladung ist gültig, wird aber nicht direkt geöffnet. Fügen Sie ihre Adresse dort ein, wo Ihre Lernplattform nach einer Registrierungs-URL fragt.
lti-registration-failed = Die Registrierung bei Ihrer Lernplattform ist fehlgeschlagen: `{ $reason }`. Die Einladung bleibt gültig.
lti-choose-title = Übungsblatt auswählen
lti-choose-how = Es wird Ihrem Kurs samt Bewertungsspalte hinzugefügt.
lti-choose = Hinzufügen
lti-rescaled = Moodle erlaubt als Höchstwert nur ganze Zahlen bis 100. Die Spalte reicht deshalb bis { $max }, und die Punkte werden umgerechnet.
lti-worth = { $exercises ->
        [one] 1 Aufgabe
       *[other] { $exercises } Aufgaben
    }, { $points ->
        [one] 1 Punkt
       *[other] { $points } Punkte
    }
lti-chosen-title = Zurück zu Ihrem Kurs
lti-continue = Weiter

## A student's pages

lti-back = Zurück zum Übungsblatt
lti-score = Punkte
lti-counts-best = Der beste Versuch zählt
lti-counts-last = Der letzte Versuch zählt
lti-set-by-tutor = Vom Lehrteam festgelegt
lti-attempts-used = Genutzte Versuche
lti-no-limit = Ohne Begrenzung
lti-deadline = Frist
lti-extended = Verlängert
lti-you-open = Eine Person sieht sich Ihre Abgabe noch an, deshalb stehen Ihre Punkte noch nicht fest.
lti-you-pending = Ihre Punkte werden gerade an die Lernplattform übertragen.
lti-you-delivered = Ihre Punkte sind in der Lernplattform eingetragen.
lti-you-undelivered = Ihre Punkte sind hier gespeichert, aber nicht in der Lernplattform eingetragen. Das Lehrteam sieht das.
lti-you-earlier = Die zuletzt an die Lernplattform übertragene Punktzahl ist { $score }.
lti-sheet = Übungsblatt
lti-sheet-how = Arbeiten Sie im Notebook oder im Skript. Das ZIP enthält beide und das Paket, mit dem Sie Ihre Antworten vor der Abgabe selbst prüfen.
lti-sheet-how-notebooks = Das ZIP enthält die Notebooks und das Paket, mit dem Sie Ihre Antworten selbst prüfen. Geben Sie alle Notebooks zusammen ab.
lti-sheet-zip = Blatt herunterladen (ZIP)
lti-sheet-notebook = Nur das Notebook
lti-sheet-script = Nur das Skript
lti-hand-in = Abgeben
lti-file = Ihr Notebook (.ipynb) oder Skript (.py) und etwaige weitere Dateien, einzeln oder als ZIP, bis { $limit } MB
lti-upload = Hochladen und bewerten
lti-policy-closes = Nach der Frist ist keine Abgabe mehr möglich.
lti-policy-per-day = Nach der Frist kostet jeder angefangene Tag { $percent } % Ihrer Punkte.
lti-policy-at-most = Abgezogen werden höchstens { $percent } %.
lti-policy-ends = Verspätete Abgaben sind { $days ->
        [one] einen Tag
       *[other] { $days } Tage
    } lang möglich.
lti-late-cost = Die Frist ist abgelaufen. Was Sie jetzt abgeben, verliert { $percent } % der Punkte.
lti-late-free = Die Frist ist abgelaufen. Was Sie jetzt abgeben, wird als verspätet vermerkt.
lti-late-replaces = Es ersetzt Ihren letzten Versuch, auch wenn es weniger Punkte bringt.
lti-closed = Die Frist ist abgelaufen, und es ist keine Abgabe mehr möglich.
lti-no-attempts-left = Sie haben alle Versuche aufgebraucht.
lti-no-file = Wählen Sie eine Datei für die Abgabe aus.
lti-same-name = Es wurde nichts abgegeben: Zwei der Dateien haben denselben Namen.
lti-no-answers = `{ $file }` wurde nicht abgegeben: Die Datei enthält keine Antwort zu diesem Übungsblatt. Ist es die richtige Datei, und verwendet sie die Namen vom Blatt?
lti-other-sheet = `{ $file }` wurde nicht abgegeben: Die Datei gehört zu einem anderen Übungsblatt.
lti-blank = In `{ $file }` wurde keine Antwort gefunden. Die Datei kostet keinen Versuch und ändert die Punkte nicht.
lti-blank-badge = keine Antwort, kostet keinen Versuch
lti-too-large = Die Datei ist größer als { $limit } MB und wurde nicht abgegeben. Löschen Sie in einem Notebook alle Ausgaben und speichern Sie es erneut.
lti-wrong-type = `{ $file }` wurde nicht abgegeben: Die Datei ist weder ein Notebook (.ipynb) noch ein Skript (.py) noch ein ZIP.
lti-empty = `{ $file }` wurde nicht abgegeben: Die Datei ist leer. Haben Sie Ihre Arbeit gespeichert?
lti-untouched = `{ $file }` wurde nicht abgegeben: Es ist das unveränderte Blatt. Haben Sie Ihre Arbeit gespeichert?
lti-too-fast = Diese Datei wurde nicht abgegeben, denn die Grenze liegt bei { $limit } pro Minute. Versuchen Sie es in { $seconds ->
        [one] einer Sekunde
       *[other] { $seconds } Sekunden
    } noch einmal.
lti-your-attempts = Ihre Versuche
lti-attempt = Versuch { $number }
lti-counts = zählt
lti-free = kostet keinen Versuch
lti-being-graded = wird bewertet
lti-being-regraded = Dieser Versuch wird gerade neu bewertet. Unten steht sein bisheriges Ergebnis.
lti-other-counts = Es zählt nicht dieser Versuch, sondern Versuch { $number }.
lti-download-file = Datei herunterladen
lti-waiting-title = Wird bewertet
lti-waiting = `{ $file }` ist gespeichert und wird auch bewertet, wenn Sie diese Seite schließen. Die Rückmeldung erscheint hier meist nach wenigen Sekunden.
lti-waiting-staff = `{ $file }` ist gespeichert und wartet auf die Bewertung.
lti-reload = Neu laden
lti-done-received = Ihre Datei ist abgegeben.
lti-done-same-file = Ihre Datei ist abgegeben. Sie kam zweimal an und zählt als dieser eine Versuch. Falls Sie eine neuere Fassung abgeben wollten, speichern Sie diese und laden Sie sie hoch.

## An instructor's pages

lti-back-to-class = Zurück zu allen Abgaben
lti-handed-in = Abgegeben
lti-in-lms = Übertragen
lti-queue = In Bewertung
lti-attempts = Versuche
lti-attempt-limit = { $count ->
        [one] 1 Versuch
       *[other] { $count } Versuche
    }
lti-nobody = Noch niemand hat dieses Übungsblatt geöffnet.
lti-class-note = Studierende erscheinen hier, sobald sie das Übungsblatt geöffnet haben.
lti-export = CSV exportieren
lti-regrade = Neu bewerten
lti-regrade-all = Alle neu bewerten
lti-outdated = Seit der Bewertung von { $count ->
        [one] einem Versuch
       *[other] { $count } Versuchen
    } haben sich die Prüfungen geändert. Bewerten Sie neu, um sie anzuwenden.
lti-regrade-failed = Die Neubewertung ist bei { $count ->
        [one] einem Versuch
       *[other] { $count } Versuchen
    } fehlgeschlagen. Wo sie fehlschlug, gilt das frühere Ergebnis.
lti-regrade-failed-badge = Neubewertung gescheitert
lti-override = Punkte von Hand vergeben
lti-as-read = Die folgende Rückmeldung richtet sich an { $name }.
lti-changed-meanwhile = Nicht gespeichert: Jemand anderes hat denselben Eintrag inzwischen in „{ $stored }“ geändert. Ihre Eingabe steht noch im Formular. Speichern Sie erneut, um ihn zu ersetzen.
lti-other-exercise = Weitere Aufgabe
lti-points = Punkte
lti-points-of = Punkte (von { $max })
lti-comment = Kommentar für die Rückmeldung
lti-save = Speichern
lti-remove = Zurücknehmen
lti-total = Endergebnis festlegen
lti-total-how = Es ersetzt die Punkte aller Versuche, auch späterer, und für Verspätung wird davon nichts abgezogen.
lti-total-stands = Das Endergebnis dieser Person wurde von Hand festgelegt. Was Sie hier vergeben, ändert es nicht.
lti-terms = Ausnahmen für diese Person
lti-extension = Eigene Frist ({ $zone })
lti-extra-attempts = Weitere Versuche
lti-not-graded = Es gibt noch keinen bewerteten Versuch, der sich ändern ließe.
lti-bad-score = Nicht gespeichert: Die Punkte müssen eine Zahl von 0 bis { $max } sein, nicht „{ $typed }“.
lti-long-comment = Nicht gespeichert: Ein Kommentar darf höchstens { $limit } Zeichen haben.
lti-bad-extension = Nicht gespeichert: Die Frist braucht ein Datum und eine Uhrzeit außerhalb der Stunde der Zeitumstellung.
lti-odd-extension = Nicht gespeichert: Eine eigene Frist muss nach der allgemeinen ({ $deadline }) liegen, um höchstens zehn Jahre.
lti-bad-extra-attempts = Nicht gespeichert: Die Zahl weiterer Versuche muss eine ganze Zahl von 0 bis { $max } sein.
lti-done-saved = Gespeichert.
lti-done-regrading = Die Neubewertung hat begonnen. Geänderte Punkte werden an die Lernplattform übertragen.
lti-done-resending = Die Übertragung läuft.

lti-delivery = Lernplattform
lti-delivery-pending = unterwegs
lti-delivery-delivered = übertragen
lti-delivery-held = zurückgehalten
lti-delivery-refused = abgelehnt
lti-delivery-conflict = Konflikt
lti-delivery-no_column = keine Spalte
lti-delivery-overridden = dort überschrieben
lti-delivery-stuck = hängt fest
lti-explain-stuck = Die Übertragung ist mehrmals gescheitert und wird mindestens alle 15 Minuten wiederholt. Moodle antwortet mit HTTP 500, solange die Bewertung oder ihre Spalte gesperrt ist.
lti-explain-overridden = Die Lernplattform hat die Punkte angenommen, aber ihre eigene Bewertung behalten. In Moodle hat eine von Hand eingetragene Bewertung oder ein Kommentar Vorrang: Entfernen Sie dort den Haken bei „Überschrieben“ und senden Sie die Punkte erneut.
lti-explain-withdrawn = Es gibt keine Punkte zu übertragen. Früher übertragene bleiben in der Lernplattform, bis Sie sie dort löschen.
lti-lms-holds = In der Lernplattform steht { $score } von { $max } (Stand: { $time }).
lti-lms-holds-none = In der Lernplattform steht keine Bewertung (Stand: { $time }).
lti-lms-has = dort { $score }
lti-no-token = Die Lernplattform gibt sigmagrade kein Zugriffstoken, oft weil sie die Schlüssel des Tools nicht abrufen kann. In Moodle müssen die gesperrten Hosts (`curlsecurityblockedhosts`) und die erlaubten Ports (`curlsecurityallowedport`) unter Sicherheit → HTTP-Sicherheit den Zugriff auf die Adresse des Tools zulassen.
lti-column = Spalte anlegen
lti-column-how = Oder lassen Sie hier eine Spalte anlegen. Sie zählt zur Kursgesamtbewertung.
lti-done-column = Die Spalte wird bei der ersten Übertragung angelegt.
lti-explain-pending = Die Punkte werden übertragen. Antwortet die Lernplattform nicht, wird es wiederholt, bis sie antwortet.
lti-explain-delivered = Die Lernplattform hat die Punkte angenommen.
lti-explain-held = Übertragen wird erst, wenn eine Person die offenen Aufgaben entschieden oder das Endergebnis festgelegt hat. Früher übertragene Punkte bleiben in der Lernplattform stehen.
lti-explain-refused = Die Lernplattform hat die Punkte abgelehnt. Meist ist die Aktivität nicht veröffentlicht oder die Person nicht in den Kurs eingeschrieben. Sobald sie das Übungsblatt wieder öffnet, werden die Punkte erneut gesendet.
lti-explain-conflict = In der Lernplattform steht eine Bewertung oder ein Kommentar, der nicht von hier stammt, vermutlich von Hand eingetragen. Der Eintrag wurde nicht angetastet.
lti-explain-no_column = Die Lernplattform bietet für diese Aktivität keine Bewertungsspalte an. Erlauben Sie dem Tool in den Einstellungen der Aktivität, Bewertungen zu senden, und öffnen Sie sie erneut: Alle Punkte folgen dann von selbst.
lti-problem = Letzte Antwort: `{ $problem }`
lti-next-try = Nächste Wiederholung: { $time }.
lti-last-delivered = Zuletzt übertragen: { $score }, am { $time }.
lti-stuck = { $count ->
        [one] Ein Ergebnis ist
       *[other] { $count } Ergebnisse sind
    } nicht in der Lernplattform angekommen. Den Grund nennt die Seite der jeweiligen Person.
lti-resend = Erneut senden
lti-resend-refused = Abgelehnte und festhängende erneut senden
lti-resend-overwrite = Mit diesen Punkten überschreiben
lti-sealed-first = Bei jeder Auswahlfrage zählt in allen Versuchen die erste Antwort, die Sie abgeben.
lti-sealed-last = Bei jeder Auswahlfrage zählt die letzte Antwort, die Sie bis zur Frist abgeben. Ihre Punkte kommen danach hinzu.
