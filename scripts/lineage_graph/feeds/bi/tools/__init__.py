"""One reader for each tool: a module or package with `read(source: Source) -> Content`."""
