"""A run of the table, in each format but the page."""
