"""The steps by which a resolved query computes each column and decides its rows. docs/explain.md lists the types."""
