import pytest
from django.core.exceptions import ImproperlyConfigured

from similarity_lab import environment
from tests.installation import free_port

READERS = {
    "SIMLAB_PUBLIC_URL": environment.public_url,
    "REDIS_URL": environment.redis_url,
    "DATABASE_URL": lambda: environment.database({"ENGINE": "django.db.backends.sqlite3"}),
}


def refusal(site, command="migrate"):
    result = site.attempt(command)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr and "hunter2" not in result.stderr
    return result.stderr


@pytest.mark.parametrize(
    "variable", [*READERS, "TMDB_BASE_URL", "OMDB_BASE_URL", "MOVIELENS_BASE_URL"]
)
def test_a_bad_address_is_named_without_a_traceback_or_its_password(install, variable):
    site = install(**{variable: "lab:hunter2@localhost"})
    assert refusal(site, "serve").startswith(f"{variable} must look like")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("SIMLAB_PUBLIC_URL", "study.example.org"),
        ("SIMLAB_PUBLIC_URL", "https://example.org/study"),
        ("SIMLAB_PUBLIC_URL", "https://example.org?study"),
        ("SIMLAB_PUBLIC_URL", "https://example.org:port"),
        ("SIMLAB_PUBLIC_URL", "https://lab@example.org"),
        ("SIMLAB_PUBLIC_URL", "https://[::1"),
        ("SIMLAB_PUBLIC_URL", "https://my study.example.org"),
        ("SIMLAB_PUBLIC_URL", "https://study..example.org"),
        ("REDIS_URL", "amqp://localhost"),
        ("REDIS_URL", "redis://localhost:99999"),
        ("REDIS_URL", "redis://localhost/jobs"),
        ("REDIS_URL", "redis://localhost/0?ssl_cert_reqs=required"),
        ("REDIS_URL", "rediss://localhost/0?colour=red"),
        ("DATABASE_URL", "mysql://localhost/lab"),
        ("DATABASE_URL", "postgres://lab:a/b@localhost/lab"),
        ("DATABASE_URL", "sqlite://"),
    ],
)
def test_an_address_that_cannot_work_is_refused(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=f"{variable} must look like"):
        READERS[variable]()


@pytest.mark.parametrize(
    ("value", "origin"),
    [
        (" HTTPS://Study.Example.org:443/\n", "https://study.example.org"),
        ("https://bücher.example:8443", "https://xn--bcher-kva.example:8443"),
        ("http://[2001:db8::1]:8000", "http://[2001:db8::1]:8000"),
    ],
)
def test_the_public_url_is_spelled_as_a_browser_spells_it(monkeypatch, value, origin):
    monkeypatch.setenv("SIMLAB_PUBLIC_URL", value)
    assert environment.public_url() == origin


def test_a_data_folder_that_cannot_be_used_says_why(install):
    site = install()
    site.data.touch()
    assert "SIMLAB_DATA_DIR must be a folder" in refusal(site)
    site.data.unlink()
    site.data.mkdir()
    (site.data / "db.sqlite3").write_text("This is no database.")
    assert "cannot be opened. Check SIMLAB_DATA_DIR" in refusal(site, "serve")
    (site.data / "secret-key").write_text("\n")
    assert "secret-key is empty" in refusal(site)


@pytest.mark.parametrize("options", ["", "?colour=red"])
def test_a_database_that_cannot_be_reached_says_so(install, options):
    site = install(DATABASE_URL=f"postgres://lab:hunter2@127.0.0.1:{free_port()}/lab{options}")
    assert "cannot be opened. Check DATABASE_URL" in refusal(site, "serve")
