"""Function exercises whose declaration fills a module."""
