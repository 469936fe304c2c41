"""Similarity on mixed tables, rough sets and the swarm."""
