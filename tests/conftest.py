import os
from pathlib import Path

import hypothesis
import pytest

from tests import factories, servers
from tests.installation import Installation

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}

hypothesis.settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


def pytest_itemcollected(item):
    if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
        # `-m database` picks the tests that are worth repeating on another one.
        item.add_marker("database")
        # A job's heartbeat has its own connection, and cancels a job that it cannot see.
        if hasattr(item.module, "run_waiting_jobs"):
            item.add_marker(pytest.mark.django_db(transaction=True), append=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.getenv("SIMLAB_TESTS_NO_SKIP"):
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR


@pytest.fixture(scope="session")
def shared_data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED / "data"


@pytest.fixture
def study(db):
    """An open study of three models over 60 made-up movies."""
    return factories.make_study()


@pytest.fixture
def experimenter(django_user_model):
    return django_user_model.objects.create_user("experimenter", password="secret", is_staff=True)


@pytest.fixture
def install(tmp_path):
    """Make installations, each with a data folder of its own, and kill what they leave running."""
    made = []

    def make(**environment):
        made.append(Installation(tmp_path / f"site-{len(made)}", **environment))
        return made[-1]

    yield make
    for installation in made:
        installation.kill()


@pytest.fixture(scope="session")
def postgres():
    with servers.running_postgres() as server:
        yield server


@pytest.fixture
def redis_server():
    server = servers.Redis()
    yield server
    server.crash()
