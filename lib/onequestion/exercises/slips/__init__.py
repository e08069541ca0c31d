"""Right answers step by step, and the slips in each step, for lessons to declare."""
