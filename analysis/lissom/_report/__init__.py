"""Reports and comparisons. Each section makes blocks of a Document, which a writer then formats."""
