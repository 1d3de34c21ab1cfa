stop-time = Ihr Code wurde nach { $limit } s Rechenzeit abgebrochen. Suchen Sie nach einer Schleife, die nie endet, oder nach weit mehr Arbeit als nötig.
stop-idle = Ihr Code wurde nach { $limit } s Wartezeit abgebrochen. Er darf nicht schlafen oder auf etwas warten.
stop-memory = Ihr Code wurde abgebrochen, weil er mehr als { $limit } MB Speicher anforderte. Suchen Sie nach einer endlos wachsenden Liste oder einem riesigen Array.
stop-output = Ihr Code wurde abgebrochen, weil er mehr als { $limit } kB ausgab. Suchen Sie nach einem `print` in einer sehr langen oder endlosen Schleife.
stop-processes = Ihr Code wurde abgebrochen, weil er mehr als { $limit } Prozesse oder Threads startete.
stop-disk = Ihr Code wurde abgebrochen, weil er mehr als { $limit } MB an Dateien schrieb.
stop-died = Python wurde beim Ausführen Ihres Codes abrupt beendet ({ $detail }).
stop-protocol = Was Ihr Code zurückgab, war nicht lesbar: Es ist zu groß, oder der Code stört den Prozess, der ihn ausführt.
