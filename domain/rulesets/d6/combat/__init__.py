"""Attacks, defences and damage."""
