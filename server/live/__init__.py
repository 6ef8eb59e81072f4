"""Loaded tables and their clients, on the event loop. It knows no sockets."""
