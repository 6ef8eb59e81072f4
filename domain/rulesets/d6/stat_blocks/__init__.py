"""Characters from stat blocks, in the layouts that people post."""
