"""Keeping a site: backing it up, restoring it, and moving it to another database."""
