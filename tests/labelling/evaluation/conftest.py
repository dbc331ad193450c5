import pytest

from tests.labelling.evaluation.world import install_world


@pytest.fixture
def world(db, tmp_path):
    return install_world(tmp_path / "ml-latest-small")
