"""Each command's work: read, call the library, write, and report."""
