"""Force powers in play. What each power is made of is in the packs."""
