from io import StringIO

import pytest
from django.core.management import call_command

from labelling.labels.predictions import values_of
from tests.factories import make_study
from tests.services.judge import endpoint  # noqa: F401


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def stored(study, name="bot"):
    return values_of(study.machines.get(name=name))


@pytest.fixture
def study(experimenter):
    return make_study(assist="bot", owner=experimenter)


@pytest.fixture
def give(tmp_path):
    """Import what `say(movie, candidate, ranks)` makes of these movies' pools."""

    def give(study, say, movies=range(1, 9), name="bot"):
        rows = [
            f"{movie},{id},{say(movie, id, ranks)}"
            for movie in movies
            for id, ranks in study.pools.of(movie).ranks.items()
        ]
        (tmp_path / "bot.csv").write_text("\n".join(["movie_id,candidate_id,answer", *rows]))
        return run("import_labels", study.slug, tmp_path / "bot.csv", "--machine", name)

    return give
