"""Finds the shape of a pulse from its echoes."""
