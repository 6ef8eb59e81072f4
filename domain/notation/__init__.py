"""Dice as people type them."""
