"""The picture: a static site of the whole graph, or one page of one report. static/ is what runs in the browser."""
