"""The charts of an evaluation, drawn with `baserate.charts`. `standard` lists them by name."""
