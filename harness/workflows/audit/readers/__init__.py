"""One reader a format: each turns a file's text into a Reading. formats.py has their table."""
