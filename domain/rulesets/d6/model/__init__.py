"""What people write: sheets, options, packs and die codes."""
