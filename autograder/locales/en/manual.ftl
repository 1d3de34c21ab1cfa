manual-stub = Your answer goes between the quotation marks.
manual-placeholder = *Double-click here and write your answer.*
manual-rule = A tutor reads your answer. Maths goes between dollar signs.
manual-rule-plot = Draw with Matplotlib inside the function. A tutor looks at the picture.
manual-waiting = This is answered. A tutor will score it.
manual-fails = Your code ends in an error before the figure is finished:
manual-cut = Only the first { $limit } characters are shown. The tutor has your file.
