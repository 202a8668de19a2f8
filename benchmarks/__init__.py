"""Measurements. docs/figures.md has the current results."""
