"""Deciding a command (`decide`), and undoing one (`undo`)."""
