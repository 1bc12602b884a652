"""BI tools. A reader in tools/ gives the records of content.py, and all else is shared."""
