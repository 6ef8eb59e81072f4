"""What importing a Foundry actor would do to a table."""
