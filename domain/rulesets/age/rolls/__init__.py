"""Ability tests and their modifiers."""
