"""Every feature beside its peers. Run with `make bench`."""
