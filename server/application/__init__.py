"""Use cases over one database: tables, queries and archives. Every call blocks."""
