"""Runs scenarios, each in a process of its own, within limits."""
