"""What clients and the docs show of D6."""
