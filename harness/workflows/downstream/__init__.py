"""`jaxbugs downstream`: `upgrade` on the latest release of each library in the matrix."""
