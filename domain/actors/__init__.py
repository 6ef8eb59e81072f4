"""Characters from Foundry VTT. What every game's converter shares."""
