"""Pure functions from what a run showed to a status and its news."""
