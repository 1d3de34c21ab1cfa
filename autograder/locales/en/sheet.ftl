sheet-your-code = Your code here
sheet-points = { $count ->
        [1] 1 point
       *[other] { $points } points
    }
sheet-how-to = Fill in each answer and keep its name. Work in either the notebook or the script. To check your work, run the cell below an exercise in the notebook, or run `autograder check` in this folder.
sheet-unchanged = Leave the arguments unchanged.
sheet-others-unchanged = Change no argument other than those that you are asked to.
sheet-in-place = Update { $names } in place: the state after the call is part of your result.
sheet-forbidden = Not allowed: { $names }.
