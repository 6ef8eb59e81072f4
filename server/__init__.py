"""Everything that touches the world: storage, sockets and the command line."""
