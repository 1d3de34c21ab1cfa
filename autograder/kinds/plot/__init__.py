"""A function that draws a Matplotlib figure, judged by steps that see the figure as data."""
