totals-title = Totals of the term
totals-needed = Admission takes { $needed } of { $max ->
        [one] 1 point
       *[other] { $max } points
    }.
totals-students = Students
totals-admission = Admission
totals-yes = admitted
totals-no = not admitted
totals-open = open
totals-legend = “+ ?” marks points that a person has yet to decide. “–” means that nothing was handed in, which counts as zero.
