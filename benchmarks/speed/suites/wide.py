"""Every other command, page and endpoint, on synthetic data of the usual size and with ten times
the ratings, movies and answers. Commands run once, their start-up included. Requests show their
first time and the median of the next ones. Enrichment asks loopback servers, at its own pace."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median

from benchmarks.speed.bench import Bench, require, timed
from benchmarks.speed.browser import Browser
from benchmarks.speed.cases import ADMIN_REQUESTS, COMMANDS, PARTICIPANT_REQUESTS
from benchmarks.speed.releases import ML_32M_MOVIES, release, write_rows
from benchmarks.speed.studies import ANSWERS_PER_PARTICIPANT, SLUG, initialise, reopen
from benchmarks.speed.table import Row, figure, markdown
from benchmarks.speed.visitors import ANSWERS, API, Admin, Participant
from tests.installation import Installation
from tests.services import movie_apis

GROWTH = 10
WAITING_MS = 100
# A case's name, and its times; none if it failed.
Timings = Iterator[tuple[str, list[float]]]


def run(bench: Bench) -> str:
    usual = bench.size((100_000, ML_32M_MOVIES // GROWTH, 10_000), (20_000, 1000, 1000))
    large = tuple(count * bench.size(GROWTH, 2) for count in usual)
    (commands, requests), (large_commands, large_requests) = (
        _measure(bench, *size) for size in (usual, large)
    )
    sizes = ["{:,} ratings, {:,} movies, {:,} answers".format(*size) for size in (usual, large)]
    tables = [
        markdown(
            [_row(name, small[name], big[name], unit) for name in small],
            [heading, "Usual", "Large", "Growth", "Result"],
        )
        for heading, small, big, unit in [
            ("Command", commands, large_commands, "s"),
            ("Request", requests, large_requests, "ms"),
        ]
    ]
    text = "\n\n".join([f"Usual: {sizes[0]}. Large: {sizes[1]}.", *tables])
    require("**failed**" not in text, f"Some cases failed.\n\n{text}")
    return text


def _measure(bench: Bench, ratings: int, movies: int, answers: int) -> list[dict[str, list[float]]]:
    with movie_apis.FakeTmdb().running() as tmdb, movie_apis.FakeOmdb().running() as omdb:
        lab, rng, ids = bench.install(), Random(0), range(1, movies + 1)
        lab.environment |= {"TMDB_BASE_URL": tmdb.url, "TMDB_TOKEN": movie_apis.TOKEN}
        lab.environment |= {"OMDB_BASE_URL": omdb.url, "OMDB_KEY": movie_apis.OMDB_KEY}
        lists = {id: rng.sample(ids, 20) for id in ids}
        for id, similar in lists.items():
            tmdb.add(id, id, similar, similar)
            omdb.add(id)
        _write_inputs(lab, lists, answers)
        (lab.folder / "release").symlink_to(release(bench, ratings, movies))
        initialise(lab)
        commands = dict(_commands(bench, lab, answers // ANSWERS_PER_PARTICIPANT))
    reopen(lab)
    lab.serve()
    requests = dict(_requests(lab, bench.size(6, 2)))
    lab.kill()
    return [commands, requests]


def _write_inputs(lab: Installation, lists: dict[int, list[int]], answers: int) -> None:
    rng = Random(0)
    ranked = [(id, other, rank) for id in lists for rank, other in enumerate(lists[id], start=1)]
    write_rows(lab.folder / "lists.csv", ["movie_id", "candidate_id", "rank"], ranked)
    labels = (
        (f"random-{row // ANSWERS_PER_PARTICIPANT}", id, other, rng.choice(ANSWERS))
        for row, (id, other, _) in enumerate(ranked[:answers])
    )
    header = ["participant", "movie_id", "candidate_id", "answer"]
    write_rows(lab.folder / "labels.csv", header, labels)


def _commands(bench: Bench, lab: Installation, participants: int) -> Timings:
    def seconds(where: Installation, *arguments: object) -> list[float]:
        return [timed(where, *arguments).seconds]

    for command in COMMANDS:
        arguments = command.format(study=SLUG, participants=participants).split()
        yield _attempt(command, partial(seconds, lab, *arguments))
    backup = lab.folder / "backup.zip"
    yield _attempt("restore backup.zip", partial(seconds, bench.install(), "restore", backup))


def _requests(lab: Installation, repeats: int) -> Timings:
    participant = Participant(lab, 0)
    participant.start(participant.pick())
    while participant.cards:
        participant.answer()
    for *_, movie, _ in participant.sent[:10]:
        participant.api("PUT", f"{API}for-you/ratings/{movie}/", {"stars": movie % 5 + 1})

    def milliseconds(browser: Browser, case: str) -> list[float]:
        method, path, *body = case.replace("{movie}", str(participant.movie)).split(maxsplit=2)
        times = []
        for _ in range(repeats):
            browser.send(method, path.format(study=SLUG), "".join(body) or None, "json")
            require(not browser.location, f"It led to {browser.location}.")
            times.append(browser.ms)
        return times

    for browser, cases in [(participant, PARTICIPANT_REQUESTS), (Admin(lab), ADMIN_REQUESTS)]:
        for case in cases:
            yield _attempt(case, partial(milliseconds, browser, case))


def _attempt(case: str, measure: Callable[[], list[float]]) -> tuple[str, list[float]]:
    try:
        return case, measure()
    except RuntimeError as error:
        print(f"{case}: {error}", file=sys.stderr)
        return case, []


def _row(case: str, usual: list[float], large: list[float], unit: str) -> Row:
    if not (usual and large):
        return [f"`{case}`", "", "", "", "**failed**"]
    before, after = (median(times[1:] or times) for times in (usual, large))
    cells = [
        figure(typical, unit) + (f" (first {figure(times[0], '')})" if times[1:] else "")
        for typical, times in [(before, usual), (after, large)]
    ]
    faults = {
        "**outgrows its data**": after / before > GROWTH,
        f"**over {WAITING_MS} ms**": unit == "ms" and after > WAITING_MS,
    }
    result = ", ".join(fault for fault, found in faults.items() if found)
    return [f"`{case}`", *cells, figure(after / before, "x"), result or "fine"]
