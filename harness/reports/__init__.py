"""Shows results to people and to CI."""
