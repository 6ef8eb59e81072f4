"""Read models: everything that is worked out from a log and shown to someone."""
