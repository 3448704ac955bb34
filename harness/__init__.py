"""The jaxbugs harness: corpus, plan, environments, execution, verdict, results, reports."""
