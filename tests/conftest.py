import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from simlib.engine.reproducible import reproducible

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True, scope="session")
def _as_in_a_run():
    with reproducible():
        yield
