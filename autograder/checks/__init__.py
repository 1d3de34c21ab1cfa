"""The protocol between the engine and the kinds of exercise, and what the kinds share in the judge."""
