"""OpenLineage events: split out of files, boiled down, merged by run, and turned into edges."""
