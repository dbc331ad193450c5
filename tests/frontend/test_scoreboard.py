import pytest

from labelling.models import Label
from labelling.studies.filling import fill_simulated_study
from tests.factories import make_answers

URL = "/console/studies/pilot/scoreboard/"


@pytest.mark.parametrize("url", [URL, f"{URL}alpha/"])
def test_only_the_studys_own_staff_see_it(study, client, experimenter, url):
    assert client.get(url).status_code == 302
    client.force_login(experimenter)
    assert client.get(url).status_code == 404
    study.owner = experimenter
    study.save()
    assert client.get(url).status_code == 200


def test_an_empty_scoreboard_gives_the_link_to_share(study, admin_client):
    assert "http://testserver/s/pilot/" in admin_client.get(URL).text


def test_a_poll_gets_figures_only_when_they_have_changed(study, admin_client):
    since = {"since": admin_client.get(URL).context["version"]}
    assert admin_client.get(URL, since).status_code == 204
    make_answers(study, "<b>ann</b>", 1, {2: "skip"})
    text = admin_client.get(URL, since).text
    assert "&lt;b&gt;ann" in text
    assert "<html" not in text


def test_a_models_pages_hold_each_of_its_pairs_once(study, admin_client):
    fill_simulated_study("made-up", study.builds, participants=2, tasks=8)
    rows = Label.objects.given().values_list("task__movie", "candidate", "ranks")
    url = "/console/studies/made-up/scoreboard/beta/"
    numbers = admin_client.get(url).context["page"].paginator.page_range
    pairs = [pair for n in numbers for pair in admin_client.get(url, {"page": n}).context["pairs"]]
    assert len(numbers) > 1
    assert sorted((pair["movie"].id, pair["candidate"].id) for pair in pairs) == sorted(
        {(movie, candidate) for movie, candidate, ranks in rows if bytes(ranks)[1]}
    )
    assert pairs[0]["similar"] == pairs[-1]["not_similar"] == 0


@pytest.mark.parametrize("tail", ["nope/", "alpha/?order=nope"])
def test_an_unknown_model_or_order_is_not_found(study, admin_client, tail):
    assert admin_client.get(URL + tail).status_code == 404
