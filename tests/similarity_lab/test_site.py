from django.core.management import call_command

from tests.models_catalog.catalogue.releases import write_release


def test_every_model_change_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_a_command_creates_a_missing_database_but_leaves_an_outdated_one(install, tmp_path):
    site = install()
    assert "similarity-lab migrate" in site.attempt("backup", tmp_path / "empty.zip").stderr
    assert "Imported tiny: 3 movies" in site.run(
        "import_movielens", write_release(tmp_path / "tiny")
    )
    site.run("migrate", "sessions", "zero")
    assert "similarity-lab migrate" in site.attempt("report", "demo").stderr


def test_an_admin_can_be_made_in_an_empty_data_folder(install):
    made = install().run("createsuperuser", "--noinput", "--username", "ada", "--email", "a@b.org")
    assert "created" in made
