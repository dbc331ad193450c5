from django.core.management import call_command


def test_every_model_change_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_a_command_before_migrating_says_what_to_do(install):
    assert "similarity-lab migrate" in install().attempt("report", "demo").stderr
