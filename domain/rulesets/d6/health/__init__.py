"""Injury, consciousness and natural healing."""
