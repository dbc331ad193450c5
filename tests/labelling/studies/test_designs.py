import json
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command

from labelling.models import Card, Deck, Study
from labelling.results.report import study_report
from labelling.studies.filling import fill_simulated_study
from tests.factories import make_build, make_study
from tests.players import Player, deck_of, joined


def create(*arguments):
    call_command("create_study", "new", *arguments, stdout=StringIO())
    return Study.objects.get(slug="new")


def play_until_it_stops(study, liking, seed=0):
    """Each card is similar with the mean liking of the models that proposed it."""
    rng = Random(seed)
    for _ in range(study.target_participants):
        player = Player(study)
        if player.join().status_code != 201:
            break
        for _ in range(study.task_quota):
            task = player.start(player.movies()[0]["id"]).json()
            ranks = dict(Card.objects.filter(task=task["id"]).values_list("id", "ranks"))
            for card in deck_of(task):
                likes = [
                    p for p, rank in zip(liking, bytes(ranks[card["id"]]), strict=True) if rank
                ]
                similar = rng.random() < sum(likes) / len(likes)
                player.answer(card, "similar" if similar else "not_similar")
            player.finish(task)
    study.refresh_from_db()
    assert study.concluded_at, "it concludes while nobody watches"
    return study_report(study)


def test_a_challenger_study_played_through_the_api_stops_by_itself_with_the_right_answer(db):
    study = make_study(
        models=("old", "new"), challenger="new", target_participants=40, task_quota=2
    )
    report = play_until_it_stops(study, (0.35, 0.7))
    assert report["conclusion"]["reason"] == "answered"
    assert (report["verdict"]["winner"], report["verdict"]["challenger"]) == ("new", "better")
    assert 10 <= report["participants"] < 25
    assert Player(study).join().json()["code"] == "full"


def test_a_tie_within_the_margin_is_an_answer(db):
    study = make_study(
        models=("old", "new"), challenger="new", margin=20, target_participants=40, task_quota=2
    )
    report = play_until_it_stops(study, (0.6, 0.6))
    assert (report["conclusion"]["reason"], report["verdict"]["winner"]) == ("answered", None)
    assert report["verdict"]["headline"] == "new ties with old to within 20 points"


def test_finding_the_best_stops_spending_on_a_beaten_model(db):
    study = make_study(goal="best", target_participants=32, task_quota=3)
    report = play_until_it_stops(study, (0.8, 0.8, 0.05))
    assert study.focus == [0, 1]
    totals = {model["name"]: model["total"] for model in report["models"]}
    assert totals["gamma"] < 0.85 * min(totals["alpha"], totals["beta"])
    only_gamma = [card.chance for card in Card.objects.all() if bytes(card.ranks)[:2] == b"\0\0"]
    assert 0 < min(only_gamma) < 0.1


def test_few_decks_are_repeated_and_the_movies_are_spread(db):
    study = make_study(goal="best", among=48)
    for _ in range(5):
        player = joined(study)
        for _ in range(4):
            player.start(player.movies()[0]["id"])
    tasks = list(Deck.objects.values_list("tasks", flat=True))
    assert sum(tasks) == 20 and 16 <= len(tasks) < 20
    assert Deck.objects.filter(movie_id__gt=48).count() == 0


def test_an_offer_stays_until_it_is_played_or_passed(db):
    player = joined(make_study(choice="offered"))
    offer = [movie["id"] for movie in player.movies()]
    assert len(offer) == 6
    assert [movie["id"] for movie in player.movies(q="movie 7")] == offer
    other = min(set(range(1, 61)) - set(offer))
    assert player.start(other).json()["code"] == "not_offered"
    assert not Card.objects.exists()

    passed, again = (
        player.call("post", "studies/pilot/pass/", {"movies": offer}).json() for _ in range(2)
    )
    following = [movie["id"] for movie in passed["results"]]
    assert passed == again and not set(following) & set(offer)
    assert player.start(offer[0]).json()["code"] == "not_offered"
    assert [player.start(following[0]).status_code for _ in range(2)] == [201, 200]
    assert following[0] not in [movie["id"] for movie in player.movies()]


def test_someone_who_passes_every_assigned_movie_gets_a_second_look(db):
    player, seen = joined(make_study(choice="assigned", among=5)), []
    for _ in range(6):
        [movie] = player.call("post", "studies/pilot/pass/", {"movies": seen[-1:]}).json()[
            "results"
        ]
        seen.append(movie["id"])
    assert sorted(seen[:5]) == [1, 2, 3, 4, 5]


def test_a_depth_cuts_every_list_and_leaves_out_movies_with_shorter_ones(study):
    make_build("short", {1: [2, 3, 4, 5], 2: [1, 3]})
    shallow = create("--models=alpha,short", "--depth=3")
    assert shallow.pools.playable.tolist() == [1]
    joined(shallow).play(1)
    ranks = {rank for card in Card.objects.all() for rank in bytes(card.ranks)}
    assert ranks == {0, 1, 2, 3}
    with pytest.raises(CommandError, match="lists end at 3"):
        call_command("report", "new", "--at=4")


def test_the_figures_at_a_depth_count_only_those_ranks_and_leave_the_verdict(study):
    filled = fill_simulated_study("made-up", study.builds, participants=8)
    out = StringIO()
    call_command("report", "made-up", "--at=5", "--json", stdout=out)
    cut, whole = json.loads(out.getvalue()), study_report(filled)
    assert cut["verdict"] == whole["verdict"]
    for model in cut["models"]:
        top = whole["breakdowns"]["rank"][0]["models"][model["name"]]
        assert (model["tp"], model["fp"]) == (top["tp"], top["fp"])
        [plotted] = [m["precision_at"][3] for m in whole["models"] if m["name"] == model["name"]]
        assert (plotted["k"], plotted["precision_ci"]) == (5, pytest.approx(model["precision_ci"]))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], ("rank", "free", None)),
        (["--goal=best"], ("best", "offered", 1000)),
        (["--challenger=gamma", "--among=all"], ("challenger", "offered", None)),
        (["--like=pilot", "--challenger=gamma"], ("challenger", "offered", 1000)),
        (["--goal=best", "--choice=free", "--among=20"], ("best", "free", 20)),
    ],
)
def test_the_defaults_follow_from_the_question(study, arguments, expected):
    plan = create("--models=alpha,beta", *arguments).plan
    assert (plan["goal"], plan["choice"], plan["among"]) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--goal=best", "--challenger=beta"], "Choose one"),
        (["--margin=2"], "Name the challenger"),
        (["--challenger=beta", "--margin=nan"], "margin"),
        (["--challenger=delta"], "delta"),
        (["--models=beta", "--challenger=beta"], "needs another model"),
        (["--depth=21"], "depth"),
        (["--among=none"], "whole number"),
    ],
)
def test_a_design_that_cannot_work_is_refused(study, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        create("--models=alpha,beta", *arguments)
    assert Study.objects.count() == 1


def test_the_api_takes_the_same_design(study, admin_client):
    body = {"slug": "new", "models": ["alpha"], "challenger": "beta", "among": "all", "depth": 10}
    made = admin_client.post("/api/studies/", body, content_type="application/json").json()
    assert (made["models"], made["choice"], made["among"]) == (["alpha", "beta"], "offered", None)


def test_solving_finds_a_size_with_the_power_and_fewer_answers_than_ranking(study):
    def solve(*design):
        out, truth = StringIO(), "--precisions=alpha=0.5,beta=0.58"
        options = ["--models=alpha,beta", truth, "--tasks=4", "--repeats=40", "--json", *design]
        call_command("simulate", "--solve", *options, stdout=out)
        return json.loads(out.getvalue())

    ranking, challenge = solve(), solve("--challenger=beta")
    for found in (ranking, challenge):
        smaller = [p for p in found["curve"] if p["participants"] < found["participants"]]
        assert max(point["power"] for point in smaller) < 0.8 <= found["power"]
    assert challenge["mean_labels"] < ranking["mean_labels"]
