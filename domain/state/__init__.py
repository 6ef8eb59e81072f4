"""The values that a table is made of: characters, scenes, seats, audiences and dice."""
