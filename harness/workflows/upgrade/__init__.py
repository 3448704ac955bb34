"""`jaxbugs upgrade`: a project's whole suite on two releases of JAX, and why they differ."""
