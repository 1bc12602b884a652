"""The seeds that people keep: owners, assets, links, systems and planned changes."""
