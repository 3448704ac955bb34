"""Runs a scenario under the leak watcher, and says what leaked, who holds it and whose it is."""
