"""Reading actors from Foundry VTT: what every game's converter shares."""
