"""Force powers, their stunts, interrupts and the Force talent."""
