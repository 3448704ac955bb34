"""index.html: the status table, and what its script needs."""
