import random

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def seeded():
    """Synthetic answers draw from the global generators, and a failure must be repeatable."""
    random.seed(0)
    np.random.seed(0)
