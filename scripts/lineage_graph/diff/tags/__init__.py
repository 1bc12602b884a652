"""Where a branch takes a tag that it did not reach before."""
