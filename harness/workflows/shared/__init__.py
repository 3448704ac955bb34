"""What several workflows use, and is no command itself."""
