"""Undo: `amend` judges the edits, and `rebase` decides every later entry again."""
