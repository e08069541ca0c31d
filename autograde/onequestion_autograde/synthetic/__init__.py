"""Synthetic submissions with known mistakes, for the demo, the tests and the benchmarks."""

from onequestion_autograde.synthetic.students import Synthetic, answered, plantable, synthetic_class

__all__ = ["Synthetic", "answered", "plantable", "synthetic_class"]
