"""Force powers, their stunts and the Force talent."""
