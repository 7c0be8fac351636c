"""The SQL that shrinks a table too large for one machine into a file for the report."""
