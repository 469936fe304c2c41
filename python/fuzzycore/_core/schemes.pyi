"""Graph-schemes."""
