"""Writes and checks cases: what `add`, `accept` and `lint` do."""
