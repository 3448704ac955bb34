"""Reads what users write: cases, plain scripts and matrix.yaml."""
