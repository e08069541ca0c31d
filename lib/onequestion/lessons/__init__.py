"""What a lesson holds, and what is stored about a student's work on it."""
