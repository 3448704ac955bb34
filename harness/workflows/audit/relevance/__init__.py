"""Whether some code has the marks of a bug's trigger. The code is read, never run."""
