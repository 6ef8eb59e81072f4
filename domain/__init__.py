"""The rules and the record, as pure functions: no I/O, no clock, no randomness."""
