"""What people write: sheets, packs and damage formulas."""
