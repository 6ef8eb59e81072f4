"""Websockets and HTTP."""
