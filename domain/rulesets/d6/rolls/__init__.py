"""Building a pool of dice, throwing it, and its odds."""
