"""Whom the limit on wrong passwords counts, behind a proxy."""

import pytest
from django.test import Client

from labelling.access import throttle


@pytest.fixture(autouse=True)
def proxied(settings, monkeypatch, experimenter):
    settings.BEHIND_PROXY = True
    monkeypatch.setattr(throttle, "WINDOW_SECONDS", 10**10)


def sign_in(client, password="secret", username="experimenter", **headers):
    form = {"username": username, "password": password}
    reply = client.post("/console/sign-in/", form, headers=headers)
    return "in" if reply.status_code == 302 else "held" if "Too many" in reply.text else "wrong"


@pytest.mark.parametrize(
    ("guesser", "neighbour"),
    [
        ("192.0.2.7:5{}", "192.0.2.8:50"),
        ("198.51.100.{}, 192.0.2.7", "192.0.2.8"),
        ("[2001:db8::1]:5{}", "[2001:db8:1::1]:50"),
        ("2001:db8::{}", "2001:db8:1::1"),
        ("[::ffff:192.0.2.7]:5{}", "::ffff:192.0.2.8"),
        ("unknown-{}", "192.0.2.8"),
    ],
)
def test_a_guesser_is_one_visitor_however_the_proxy_spells_it(client, guesser, neighbour):
    outcomes = [sign_in(client, "x", x_forwarded_for=guesser.format(n)) for n in range(11)]
    assert outcomes == ["wrong"] * 10 + ["held"]
    assert sign_in(Client(), x_forwarded_for=neighbour) == "in"


def test_with_no_forwarded_address_a_stranger_cannot_lock_out_a_known_browser(
    client, django_user_model, monkeypatch
):
    django_user_model.objects.create_user("colleague", password="secret", is_staff=True)
    stranger = Client()
    assert sign_in(client) == sign_in(stranger, username="colleague") == "in"
    client.post("/console/sign-out/")
    assert [sign_in(Client(), "x") for _ in range(11)] == ["wrong"] * 10 + ["held"]
    # Being known under another name earns no guesses.
    assert sign_in(stranger, "x") == "held"
    with monkeypatch.context() as flood:
        flood.setattr(throttle, "SIGN_INS", 10)
        assert sign_in(client) == "in"
    assert [sign_in(client, "x") for _ in range(11)] == ["wrong"] * 10 + ["held"]
