"""Resolves, builds and reuses the environments that cells run in."""
