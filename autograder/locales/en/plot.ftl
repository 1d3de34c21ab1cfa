plot-nothing = Your function draws nothing. Call Matplotlib inside it, and not only below it.
