"""Readers of outside formats. Each turns its feed into rows for the raw tables."""
