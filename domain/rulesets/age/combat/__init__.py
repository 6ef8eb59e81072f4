"""Turns, attacks and wounds."""
