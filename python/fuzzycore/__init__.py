"""Fuzzy pattern recognition."""
