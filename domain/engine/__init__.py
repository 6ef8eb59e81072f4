"""Deciding a command (`decide`), and undoing one (`amend` and `rebase`)."""
