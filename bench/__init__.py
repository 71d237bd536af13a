"""Measures klynge's speed, memory and quality, and prints Markdown tables."""
