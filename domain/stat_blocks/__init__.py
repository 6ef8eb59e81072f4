"""Reading pasted stat blocks: what every game's reader shares."""
