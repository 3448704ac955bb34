"""The jaxbugs harness. docs/explanation/internals.md describes its layers."""
