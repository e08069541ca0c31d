"""Marking in two steps: `probe` runs an answer, and `judge` reads what it did."""
