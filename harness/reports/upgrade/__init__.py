"""The answers of `upgrade` and `downstream`, in every format."""
