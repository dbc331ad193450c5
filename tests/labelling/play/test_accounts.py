import csv
import io
import math
import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from labelling.access import throttle
from labelling.models import Attempts, Participant, Study
from labelling.play.accounts import create_accounts
from labelling.play.credentials import SYLLABLES
from labelling.studies.plan import change_study
from tests import factories
from tests.players import Player, change, joined


def test_one_click_gives_a_pronounceable_account_with_at_least_80_bits(study):
    account = joined(study).account
    for text in account.values():
        assert re.fullmatch(r"([^aeiou][aeiou]-?)+", text)
    syllables = len(account["password"].replace("-", "")) / 2
    assert syllables * math.log2(len(set(SYLLABLES))) >= 80
    assert account["password"].replace("-", "") not in Participant.objects.get().password_hash


@pytest.mark.parametrize("consent", [False, None, "perhaps"])
def test_no_account_is_made_without_consent(study, consent):
    response = Player(study).join(consent=consent)
    assert response.status_code == 400
    assert "consent" in response.json()["detail"]
    assert not Participant.objects.exists()


def test_joining_needs_the_csrf_token(study):
    client = Client(enforce_csrf_checks=True)
    url = "/api/studies/pilot/participants/"
    assert client.post(url, {"consent": True}, content_type="application/json").status_code == 403


def test_joining_again_from_a_second_tab_keeps_the_account_and_hides_the_password(study):
    player = joined(study)
    username = player.account["username"]
    assert player.join().json() == {"username": username, "password": None}
    assert Participant.objects.count() == 1


@pytest.mark.parametrize(
    "state", [{"status": s} for s in ("draft", "paused", "closed")] + [{"simulated": True}]
)
def test_only_an_open_real_study_takes_participants(study, state):
    change(study, **state)
    assert Player(study).join().status_code == 409


def test_the_password_signs_in_elsewhere_however_it_is_retyped(study):
    first = joined(study)
    task = first.start(1).json()
    second = Player(study)
    retyped = first.account["password"].upper().replace("-", " ")
    second.submit("sign-in/", username=first.account["username"].title(), password=retyped)
    assert second.start(1).json()["id"] == task["id"]


def test_a_wrong_password_or_another_studys_account_does_not_sign_in(study):
    account = joined(study).account
    attempts = [(study, {**account, "password": "x"}), (factories.make_study("other"), account)]
    for target, credentials in attempts:
        stranger = Player(target)
        assert "do not match" in stranger.submit("sign-in/", **credentials).text
        assert stranger.start(1).status_code == 403


def test_one_browser_can_take_part_in_two_studies(study):
    player = joined(study)
    card = player.start(1).json()["cards"][0]
    player.study = factories.make_study("other")
    assert player.join().status_code == 201
    assert player.answer(card, "skip").status_code == 200


def test_handed_out_accounts_consent_on_first_signing_in(study, capsys):
    call_command("create_accounts", "pilot", "30")
    accounts = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert len({account["username"] for account in accounts}) == 30
    player = Player(study)
    player.submit("sign-in/", **accounts[7])
    page = player.page().text
    assert "Before you start" in page and f"signed in as <strong>{accounts[7]['username']}" in page
    assert ">Sign in<" not in page and "already have an account" not in page
    assert player.start(1).json()["code"] == "no_consent"
    assert player.join().json()["username"] == accounts[7]["username"]
    assert player.start(1).status_code == 201


def test_a_retry_replaces_a_password_only_until_its_owner_has_gone_on(study):
    player = joined(study)
    renewed = player.join(retry=True).json()
    assert Player(study).submit("sign-in/", **renewed).status_code == 302
    player.start(1)
    assert player.join(retry=True).json() == {**renewed, "password": None}


@pytest.mark.parametrize("handed_out", [False, True])
def test_consent_is_to_the_text_that_was_shown(study, handed_out):
    player = Player(study)
    if handed_out:
        player.submit("sign-in/", **next(csv.DictReader(create_accounts(study, 1).splitlines())))
    shown = player.page().context["version"]
    change_study(study, study.builds, consent_text="We sell your answers.")
    assert player.join(consent_version=shown).json()["code"] == "consent_changed"
    assert not study.participants.joined() and Study.objects.get().plan_fixed_at is None
    player.join(consent_version=player.page().context["version"])
    change(study, consent_text="Later.")
    text = player.page("account/data/").json()["consent_text"]
    assert text.startswith("We sell your answers.") and "load from other websites" in text
    assert "We sell your answers." in player.page("account/").text


def test_a_batch_past_the_limit_is_refused(study):
    with pytest.raises(CommandError, match="between 1 and 5,000"):
        call_command("create_accounts", "pilot", "5001")


@pytest.fixture
def one_window(monkeypatch):
    monkeypatch.setattr(throttle, "WINDOW_SECONDS", 10**10)


def test_guessing_a_password_is_throttled_without_locking_out_other_addresses(study, one_window):
    account = joined(study).account
    guesser, owner = Player(study), Player(study)
    guesser.client.defaults["REMOTE_ADDR"] = "192.0.2.7"
    guesses = [guesser.submit("sign-in/", **{**account, "password": "x"}) for _ in range(11)]
    assert [guess.status_code for guess in guesses] == [200] * 10 + [429]
    assert owner.submit("sign-in/", **account).status_code == 302
    assert "192.0.2.7" not in str(list(Attempts.objects.values()))


def test_staff_sign_in_is_throttled_too(client, experimenter, one_window):
    for _ in range(10):
        client.post("/console/sign-in/", {"username": "experimenter", "password": "x"})
    response = client.post("/console/sign-in/", {"username": "experimenter", "password": "secret"})
    assert "Too many attempts" in response.text
    assert client.post("/admin/login/").url == "/console/experimenters/"


def test_the_right_password_works_however_often_it_is_used(study, client, experimenter, one_window):
    account, staff = joined(study).account, {"username": "experimenter", "password": "secret"}
    for _ in range(throttle.WRONG_PASSWORDS + 1):
        assert Player(study).submit("sign-in/", **account).status_code == 302
        assert client.post("/console/sign-in/", staff).status_code == 302


def test_a_class_behind_one_address_joins_but_a_flood_is_stopped(study, one_window):
    player = Player(study)
    for _ in range(300):
        player.client.logout()
        player.page()
        assert player.join().status_code == 201
    Attempts.objects.update(count=throttle.JOINS)
    refusal = Player(study).join()
    assert (refusal.status_code, "Retry-After" in refusal) == (429, True)
