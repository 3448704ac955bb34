"""`pinpoint`: from a program whose numbers or speed changed, to the line and the cause."""
