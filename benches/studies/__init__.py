"""Comparisons of accuracy. Each module has `main(data)`, which prints Markdown tables."""
