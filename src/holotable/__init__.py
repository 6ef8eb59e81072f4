"""Holotable: the referee and the record of a tabletop game."""

__version__ = "0.1.0"
