"""Turns results into the `known_failures` of a case. revision.py explains the method."""
