import json
import time

import pytest
from django.core.management import call_command

from models_catalog.errors import InputError
from models_catalog.models import Build, Movie, MovieFacts
from models_catalog.similarity.builds import load_lists, newest_build
from models_catalog.sources import enrich_tmdb, tmdb_age
from models_catalog.sources.tmdb_facts import tmdb_facts
from tests.services.movie_apis import API_KEY

pytestmark = pytest.mark.usefixtures("movies")


def listed(movie_id):
    return [id for id, _ in load_lists(newest_build("tmdb")).of(movie_id)]


def test_the_command_freezes_both_lists_once(capsys):
    assert tmdb_age() is None
    call_command("enrich", "tmdb")
    assert "Fetched 25 movies" in capsys.readouterr().out
    assert load_lists(newest_build("tmdb")).of(1) == [(2, 1), (3, 0.5)]
    assert newest_build("tmdb-recommendations").inputs["fetched_at"] == tmdb_age().isoformat()
    assert not enrich_tmdb().builds


def test_the_short_key_works_and_a_wrong_one_stops_the_run(settings):
    settings.TMDB_TOKEN = "wrong"
    with pytest.raises(InputError, match="refused TMDB_TOKEN"):
        enrich_tmdb()
    assert not MovieFacts.objects.exists()
    settings.TMDB_TOKEN = API_KEY
    assert enrich_tmdb().tally.fetched == 25


@pytest.mark.parametrize("link", [999, 103, None])
def test_a_dead_wrong_or_missing_link_is_found_by_imdb_id(link):
    Movie.objects.filter(id=2).update(tmdb_id=link)
    enrich_tmdb()
    assert Movie.objects.get(id=2).plot == "Plot of entry 102."
    assert listed(1) == [2, 3]


def test_an_id_that_tmdb_calls_invalid_is_not_retried(tmdb):
    Movie.objects.filter(id=2).update(tmdb_id=999)
    tmdb.fail("/movie/999", 500, {"success": False, "status_code": 44}, times=5)
    assert enrich_tmdb().tally.fetched == 25
    assert tmdb.asked.count("/movie/999") == 1
    assert Movie.objects.get(id=2).plot == "Plot of entry 102."


@pytest.mark.parametrize("blank", [None, ""])
def test_an_entry_without_an_imdb_id_is_taken_only_under_the_same_title(tmdb, blank):
    tmdb.add(102, blank, title="MOVIE 2")
    tmdb.add(103, blank, title="Another film")
    assert enrich_tmdb().tally.unknown == 1
    assert Movie.objects.get(id=2).plot == "Plot of entry 102."
    assert Movie.objects.get(id=3).plot != "Plot of entry 103."
    assert listed(1) == [2]


def test_a_shared_tmdb_id_is_listed_as_the_movie_that_tmdb_confirms(tmdb):
    Movie.objects.filter(id=2).update(tmdb_id=103)
    del tmdb.movies[102]
    enrich_tmdb()
    assert listed(1) == [3]


def test_paging_skips_adult_titles_and_stops_at_twenty_or_the_bound(tmdb):
    tmdb.add(101, 1, similar=[*range(500, 530), *range(101, 126), *range(600, 700)])
    tmdb.add(102, 2, similar=range(1000, 2000), adult=True)
    enrich_tmdb()
    assert listed(1) == list(range(3, 23))
    assert [tmdb.asked.count(f"/movie/{id}/similar") for id in (101, 102)] == [2, 9]


def test_passing_errors_are_retried_now_or_on_the_next_run(tmdb):
    tmdb.fail("/movie/101", 429, headers={"Retry-After": "1"})
    tmdb.fail("/movie/102", 429, times=2)
    tmdb.fail("/movie/103", 503, times=5)
    tmdb.fail("/movie/104", 200, b'{"id": ')
    tmdb.fail("/movie/105", 404, b"<html>")
    del tmdb.movies[106]
    first = enrich_tmdb()
    assert (first.tally.fetched, first.tally.unknown, first.remaining) == (21, 1, 3)
    assert enrich_tmdb().tally.fetched == 3


def test_retry_after_is_waited_out(tmdb):
    tmdb.fail("/movie/101", 429, headers={"Retry-After": "1"})
    began = time.monotonic()
    assert enrich_tmdb(limit=1).tally.fetched == 1
    assert time.monotonic() - began >= 1


def test_a_long_retry_after_ends_the_run(tmdb):
    tmdb.fail("/movie/101", 429, headers={"Retry-After": "3600"})
    assert "60 minutes" in str(enrich_tmdb())


def test_a_refresh_resumes_and_then_starts_anew():
    enrich_tmdb()
    runs = [enrich_tmdb(limit=n, refresh=True) for n in (5, 99, 99)]
    assert [(run.tally.fetched, len(run.builds)) for run in runs] == [(5, 2), (20, 2), (25, 2)]
    assert set(Build.objects.all()) == set(runs[-1].builds)


@pytest.mark.parametrize("step", ["Asking", "Freezing"])
def test_a_cancelled_run_is_completed_without_asking_twice(tmdb, step):
    def cancel(name, done=0, total=None):
        if name.startswith(step) and (done or not total):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        enrich_tmdb(cancel)
    assert len(enrich_tmdb().builds) == 2
    assert len(tmdb.asked) == 25


def test_recorded_answers_are_read(shared_data):
    details, credits, dates = (
        json.loads((shared_data / f"api-samples/tmdb/movie{part}.json").read_bytes())
        for part in ("", "_credits", "_release_dates")
    )
    facts = tmdb_facts(details | {"credits": credits, "release_dates": dates})
    assert (facts["runtime"], len(facts["cast"]), len(facts["directors"])) == (139, 5, 1)
    assert facts["mpaa"] in ("R", "PG-13")
