import shutil

import pytest

from conftest import made_once
from editions import FILES, succeeds
from projects import write


@pytest.fixture(scope="session")
def frozen(tmp_path_factory):
    """A project with the edition Q1. Not to be changed."""
    return made_once(
        tmp_path_factory, "frozen", lambda x: succeeds("freeze", "Q1", write(x, FILES))
    )


@pytest.fixture
def project(frozen, tmp_path):
    return shutil.copytree(frozen, tmp_path / "project")
