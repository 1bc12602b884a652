"""`lineage diff`: find what a branch changes. The graph then says what that affects."""
