"""The daily questions beside impact. Each reads the facts from the graph's relations, and only lays them out."""
