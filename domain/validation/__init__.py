"""Checking what arrives from outside: limits, bounded fields, and names as people type them."""
