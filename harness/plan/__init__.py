"""Turns cases, columns and backends into cells."""
