"""How readers get at files and servers."""
