"""Packs: TOML files of powers, which a table loads and merges."""
