"""Text, tables, YAML and JSON: read as people write them, and written so that they stay text."""
