"""The answer of each command that is asked a question."""
