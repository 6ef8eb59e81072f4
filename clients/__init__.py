"""Programs that sit at a table."""
