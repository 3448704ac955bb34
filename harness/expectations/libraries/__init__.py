"""Which release of a library works with which JAX, and the names that each JAX has."""
