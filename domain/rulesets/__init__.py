"""The built-in games. Each is a plugin, found through the same entry point as any other."""
