"""Turns, attacks, interrupts and wounds."""
