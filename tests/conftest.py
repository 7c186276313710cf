import gc

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from simlib.engine.reproducible import reproducible

gc.set_threshold(100_000)  # imports make many objects and no garbage
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector the libraries' objects, of which there are about a million."""
    gc.freeze()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True, scope="session")
def _as_in_a_run():
    with reproducible():
        yield
