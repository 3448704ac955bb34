"""The pytest plugin of `upgrade`. The folder is copied into each environment under another name."""
