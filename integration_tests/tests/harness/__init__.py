"""Warehouses, projects and commands for the end-to-end tests."""
