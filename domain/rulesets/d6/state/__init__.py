"""What D6 keeps on a character or a table between actions."""
