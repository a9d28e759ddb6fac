import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import eigenscope as es
from ordinary_files import write_all

DATA = Path(os.environ.get("EIGENSCOPE_DATA", Path(__file__).parents[2] / "shared" / "data"))

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public test data, which is not part of the repository."""
    if not DATA.is_dir():
        reason = f"no test data at {DATA}; set EIGENSCOPE_DATA"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return DATA


@pytest.fixture(scope="session")
def ordinary(tmp_path_factory):
    return write_all(tmp_path_factory.mktemp("ordinary"))


@pytest.fixture
def set_threads():
    yield es.set_threads
    es.set_threads(None)
