"""Session scripts: a game written down by hand. docs/scripts.md has the format."""
