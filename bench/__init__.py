"""Times jaxbugs beside the bare scenarios and beside plain nox. See docs/measurements.md."""
