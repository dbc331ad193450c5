import pytest

from tests.installation import Installation


@pytest.fixture(scope="session")
def demo_backup(tmp_path_factory):
    """A fresh demo, saved, with its admin's password: the quick way to a site on any database."""
    demo = Installation(tmp_path_factory.mktemp("demo"))
    try:
        demo.serve("demo")
        demo.run("backup", demo.folder / "demo.zip")
    finally:
        demo.kill()
    return demo.folder / "demo.zip", demo.printed("Admin password")


@pytest.fixture
def install_demo(install, demo_backup):
    def make(**environment):
        site = install(**environment)
        site.run("restore", demo_backup[0])
        site.admin_password = demo_backup[1]
        return site

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The environment that selects each database."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database()}
