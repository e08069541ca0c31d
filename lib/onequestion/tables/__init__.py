"""From the tables that people bring to the whole numbers that the sweep sorts."""
