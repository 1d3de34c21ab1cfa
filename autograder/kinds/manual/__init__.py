"""An item that a tutor scores: free text, or a plot."""
