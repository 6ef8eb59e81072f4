"""Lets `python -m holotable` stand in for the `holotable` command."""

from holotable.server.cli import main

main()
