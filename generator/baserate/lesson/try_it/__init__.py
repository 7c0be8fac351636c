"""The explorer, the calculator and the page for your own scores."""
