"""Cookies under the plain names, which may be ours or another site's."""

import pytest
from django.conf import settings

from tests.players import Player, joined


def is_signed_in(player):
    return player.page("account/").status_code == 200


def keep_only_plain_names(player):
    for name in set(player.client.cookies) - {"sessionid", "csrftoken"}:
        del player.client.cookies[name]


def test_a_client_that_knows_only_the_plain_names_joins_and_plays(study):
    player = Player(study)
    keep_only_plain_names(player)
    assert player.join().status_code == 201
    keep_only_plain_names(player)
    assert player.start(1).status_code == 201


def test_a_session_under_the_plain_name_is_moved_out_of_harms_way(study):
    player = joined(study)
    keep_only_plain_names(player)
    assert is_signed_in(player)
    player.client.cookies["sessionid"] = "a" * 32
    assert is_signed_in(player)


def test_another_sites_session_is_neither_taken_nor_deleted(study, client):
    client.cookies["sessionid"] = "a" * 32
    client.get(study.get_absolute_url())
    assert client.cookies["sessionid"].value == "a" * 32
    assert not client.cookies[settings.SESSION_COOKIE_NAME].value


def test_signing_out_ends_the_session_under_both_names(client, experimenter):
    client.post("/console/sign-in/", {"username": "experimenter", "password": "secret"})
    assert client.get("/api/studies/").status_code == 200
    client.post("/console/sign-out/")
    assert client.get("/api/studies/").status_code == 403


@pytest.mark.parametrize("theirs", ["a" * 32, "not-a-token"])
@pytest.mark.parametrize("order", ["{ours}; {theirs}", "{theirs}; {ours}"])
def test_a_second_csrftoken_does_not_block_joining(study, theirs, order):
    player = Player(study)
    ours = "; ".join(f"{name}={cookie.value}" for name, cookie in player.client.cookies.items())
    jar = order.format(ours=ours, theirs=f"csrftoken={theirs}")
    path = f"studies/{study.slug}/participants/"
    assert player.call("post", path, {"consent": True}, Cookie=jar).status_code == 201
