"""Endless fresh problems on the lessons' ideas: `practice.start()`."""

from onequestion.practice.session import start

__all__ = ["start"]
