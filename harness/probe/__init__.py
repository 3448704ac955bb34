"""The only code that runs inside a case's environment: standard library, Python 3.7 syntax."""
