"""The commands that are neither attacks nor powers."""
