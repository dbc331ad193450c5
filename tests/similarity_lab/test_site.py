import pytest
from django.core.management import call_command


def test_every_model_change_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize("address", ["study.example.org", "https://example.org/study"])
def test_a_public_url_that_cannot_work_stops_the_start(install, address):
    assert (
        "SIMLAB_PUBLIC_URL must look like"
        in install(SIMLAB_PUBLIC_URL=address).attempt("migrate").stderr
    )


def test_a_command_before_migrating_says_what_to_do(install):
    assert "similarity-lab migrate" in install().attempt("report", "demo").stderr
