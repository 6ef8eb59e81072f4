"""The log: entries, their hash chain, the characters' streams, and reading them as amended."""
