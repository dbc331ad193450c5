import json
import logging
import traceback

import pytest

from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.sources import enrich_omdb
from models_catalog.sources.omdb import omdb_facts


def test_a_spent_quota_pauses_and_the_next_run_finishes(movies, omdb):
    enrich_omdb(limit=2)
    assert sorted(omdb.asked) == ["tt0000001", "tt0000002"]
    omdb.quota = 8
    assert "quota" in str(enrich_omdb())
    omdb.quota = 1000
    assert enrich_omdb().tally.fetched == 15


def test_pages_credit_omdb_once_it_has_said_something(movies, omdb, client):
    omdb.fail("tt0000001", 200, {"Response": "False", "Error": "Movie not found!"})
    assert enrich_omdb(limit=1).tally.unknown == 1
    assert "CC BY-NC 4.0" not in client.get("/").text
    enrich_omdb(limit=1)
    assert "CC BY-NC 4.0" in client.get("/").text


def test_odd_answers_affect_one_movie_each(movies, omdb):
    omdb.fail("tt0000001", 200, b'{"Response": "True", "Plot": "Raw\ttab"}')
    omdb.fail("tt0000002", 200, b'{"Response": "True", "Plot": "a "quote""}')
    omdb.fail("tt0000003", 200, {"Response": "False", "Error": "Something went wrong."})
    omdb.fail("tt0000004", 200, {"Response": "False", "Error": "Error getting data."})
    assert enrich_omdb().tally.unknown == 1
    assert Movie.objects.get(id=1).plot == "Raw tab"
    assert enrich_omdb().tally.fetched == 2


@pytest.mark.parametrize("message", ["refused OMDB_KEY", "not answering"])
def test_a_bad_key_or_an_outage_stops_without_showing_the_key(
    movies, omdb, settings, caplog, message
):
    caplog.set_level(logging.DEBUG)
    settings.OMDB_KEY = key = "5ec4e7"
    if message == "not answering":
        omdb.shutdown()
        omdb.server_close()
    with pytest.raises(InputError, match=message) as error:
        enrich_omdb()
    assert key not in caplog.text + "".join(traceback.format_exception(error.value))


def test_old_spellings_are_read():
    writers = "A B (book, (1990)), C D, Jr., A B (story)"
    facts = omdb_facts({"Writer": writers, "Runtime": "1 h 30 min", "Awards": "Won 2 Oscars."})
    assert (facts["writers"], facts["runtime"], facts["oscar_wins"]) == (["A B", "C D Jr."], 90, 2)


def test_every_recorded_answer_is_read(shared_data):
    for line in (shared_data / "api-samples/omdb/responses.jsonl").read_bytes().splitlines():
        facts = omdb_facts(body := json.loads(line))
        assert f"{facts['runtime']} min" == body["Runtime"]
        assert "N/A" not in str(facts) and "(" not in str(facts["writers"])
