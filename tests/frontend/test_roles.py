"""Every role against every route. A new route fails here until ACCESS says whom it is for."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from labelling.access.tokens import create_token
from labelling.models import Card, Token
from labelling.studies.forecasts import start_forecast
from models_catalog.catalogue.images import URL, store_image
from models_catalog.models import Job
from tests.factories import make_study
from tests.players import joined

ADMIN = {"admin"}
OWNER = {"owner", *ADMIN}
STAFF = {"outsider", *OWNER}
PARTICIPANT = {"participant"}
EVERYONE = {"anonymous", *PARTICIPANT, *STAFF}

PLAY, CONSOLE, API = "s/<slug:slug>/", "console/studies/<slug:slug>/", "api/studies/<slug:slug>/"


def routes(prefix, endings, roles):
    return {prefix + ending.strip("."): roles for ending in endings.split()}


ACCESS = {
    **routes("", ". api/schema/ api/docs/ console/sign-in/ console/sign-out/", EVERYONE),
    **routes(PLAY, ". sign-in/ sign-out/", EVERYONE),
    **routes(PLAY, "practice/ play/<int:movie_id>/ leaderboard/ survey/ done/", PARTICIPANT),
    **routes(PLAY, "account/ account/data/ account/withdraw/", PARTICIPANT),
    **routes(PLAY + "for-you/", ". rate/ watchlist/ watchlist.csv", PARTICIPANT),
    **routes(API, "participants/", EVERYONE),
    **routes(API, "movies/ pass/ tasks/", PARTICIPANT),
    **routes(API + "for-you/", ". movies/ picks/", PARTICIPANT),
    **routes(API + "for-you/", "ratings/<int:movie_id>/ watchlist/<int:movie_id>/", PARTICIPANT),
    **routes("api/", "cards/<int:id>/ tasks/<int:id>/ tasks/<int:id>/finish/", PARTICIPANT),
    **routes("", "api/forecasts/ console/forecasts/", STAFF),
    **routes("", "api/forecasts/<int:id>/ console/forecasts/<int:id>/", OWNER),
    **routes("api/", "models/ models/upload/ studies/", STAFF),
    **routes("api/", "catalogue/upload/", ADMIN),
    **routes("api/", "jobs/<int:id>/ studies/<slug:slug>/labels/", OWNER),
    **routes(API, ". status/ quality/ participants/<int:id>/exclusion/ exclusions/", OWNER),
    **routes(API, "scoreboard/ export/ export/<path:name> private.csv", OWNER),
    **routes("console/", ". new-study/ movies/ models/ models/upload/ models/compare/", STAFF),
    **routes("console/account/", ". tokens/ password/", STAFF),
    **routes("console/account/", "tokens/<int:id>/revoke/", {"owner"}),
    **routes("console/jobs/<int:id>/", ". cancel/ retry/", OWNER),
    **routes(CONSOLE, ". settings/ status/ preview/ accounts/ labels/ delete/", OWNER),
    **routes(CONSOLE, "participants/ participants/exclusions/", OWNER),
    **routes(CONSOLE, "payments/ payments.csv export/ scoreboard/ scoreboard/<str:model>/", OWNER),
    **routes(CONSOLE + "payments/", "approvals/ bonuses/", OWNER),
    **routes("console/evaluation/", ". start/", STAFF),
    **routes(CONSOLE + "evaluation/", ". start/", OWNER),
    **routes("console/catalogue/", ". download/ upload/ metadata/ enrich/ purge/", ADMIN),
    **routes("console/catalogue/", "items/ describe/ items/<slug:draft>/import/", ADMIN),
    **routes("console/catalogue/", "items/<slug:draft>/", ADMIN),
    "images/<slug:name>.jpg": EVERYONE,
    **routes("console/", "models/build/", ADMIN),
    **routes("console/models/", "<int:id>/remove/", STAFF),
    **routes(CONSOLE, "judges/import/ judges/ask/", OWNER),
    **routes(API, "to-judge.csv", OWNER),
    **routes(CONSOLE, "imports/<int:id>/remove/", OWNER),
    **routes("console/experimenters/", ". add/ <int:id>/rights/ password/ hand-over/", ADMIN),
    "^admin/": EVERYONE,
}


def all_routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        yield from (
            all_routes(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]
        )


def test_every_route_says_whom_it_is_for():
    assert set(all_routes(get_resolver().url_patterns)) == set(ACCESS)


@pytest.fixture
def site(db, django_user_model):
    """A client for each role and way of signing in, and real ids to put in routes."""
    make = django_user_model.objects.create_user
    users = {name: make(name, is_staff=True, is_superuser=name == "admin") for name in STAFF}
    study = make_study(owner=users["owner"])
    player = joined(study)
    player.play(1)
    study.participants.update(completed_at=study.created_at)
    clients = {("anonymous", "session"): Client(), ("participant", "session"): Client()}
    clients["participant", "session"].cookies = player.client.cookies
    for name, user in users.items():
        clients[name, "token"] = Client(
            headers={"Authorization": f"Token {create_token(user, 't')}"}
        )
        clients[name, "session"] = Client()
        clients[name, "session"].force_login(user)
    card = Card.objects.first()
    ids = {
        "images": store_image(b"").removeprefix(URL).removesuffix(".jpg"),
        "cards": card.id,
        "tasks": card.task_id,
        "participants": card.task.participant_id,
        "jobs": Job.objects.create(owner=users["owner"], page="/console/").id,
        "forecasts": start_forecast(users["owner"], study.builds, {}, gap=5).id,
        "tokens": Token.objects.get(owner=users["owner"]).id,
        "experimenters": users["outsider"].id,
        "models": study.builds[0].id,
        "imports": study.batches.create(state="landed").id,
        "studies": "pilot",
        "s": "pilot",
        "scoreboard": "alpha",
        "export": "labels.csv",
    }
    return clients, ids


def address(route, ids):
    route = route.removeprefix("^")
    return "/" + re.sub(r"(\w+)/<[^>]+>", lambda m: f"{m[1]}/{ids.get(m[1], 1)}", route)


def is_let_in(client, route, url):
    """Whether any method gets past the door. Whatever the request did is undone."""
    for method in ("get", "post", "put"):
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        with transaction.atomic():
            reply = client.generic(method.upper(), url, "{}", "application/json")
            transaction.set_rollback(True)
        client.cookies.clear()
        client.cookies.load(cookies)
        assert reply.status_code < 500
        target = reply.headers.get("Location", "")
        sent_away = re.match(r"/console/sign-in/|/s/pilot/$", target)
        if route in (PLAY + "sign-out/", PLAY + "account/withdraw/"):
            # These end on a sign-in page when they work, too. Only a withdrawal leaves a message.
            sent_away = route.endswith("withdraw/") and "messages" not in reply.cookies
        # 303 is how an action turns down any method but POST.
        if reply.status_code not in (303, 401, 403, 404, 405) and not sent_away:
            return True
    return False


def test_each_role_reaches_its_routes_and_no_others(site):
    clients, ids = site
    wrong = []
    for route, roles in ACCESS.items():
        for (role, way), client in clients.items():
            # A token is a key to the API alone.
            acts_as = "anonymous" if way == "token" and not route.startswith("api/") else role
            if is_let_in(client, route, address(route, ids)) != (acts_as in roles):
                wrong.append((route, role, way))
    assert wrong == []
