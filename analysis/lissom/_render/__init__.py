"""Pictures and films of a case."""
