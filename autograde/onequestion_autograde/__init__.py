"""What an instructor runs: nbgrader plugins, the sandbox, LMS files and the report."""
