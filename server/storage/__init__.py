"""Keeping tables in a database, through the eventsourcing library."""
