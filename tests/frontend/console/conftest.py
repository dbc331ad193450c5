import pytest

from tests.factories import make_study


@pytest.fixture
def study(experimenter):
    return make_study(owner=experimenter, platform="prolific")


@pytest.fixture
def client(client, experimenter):
    client.force_login(experimenter)
    return client
