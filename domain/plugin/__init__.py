"""What a ruleset is made of, and what it is given. `holotable.domain.api` exports it."""
