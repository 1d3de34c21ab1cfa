plot-nothing = Ihre Funktion zeichnet nichts. Rufen Sie Matplotlib in der Funktion auf, nicht nur darunter.
