"""A formula or a value, judged by mathematical equality and by its form."""
