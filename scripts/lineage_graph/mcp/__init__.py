"""`lineage mcp`: the graph's answers as read-only tools for a coding agent. It needs the `mcp` extra."""
