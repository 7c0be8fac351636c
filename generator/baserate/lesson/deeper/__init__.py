"""The pages under “Going deeper”."""
