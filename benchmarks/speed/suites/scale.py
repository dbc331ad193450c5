"""A catalogue the size of ml-32m's, and a study with a million simulated answers. An answer is
stale until a scoreboard that polls as the page does shows it. "Not slowing answers" and "flat
memory" are both read as within a quarter."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median
from threading import Event
from urllib.parse import quote

from benchmarks.speed.bench import Bench, Cost, require, timed
from benchmarks.speed.load import play
from benchmarks.speed.peers.potato import Potato
from benchmarks.speed.releases import ML_32M_MOVIES, read_rows, release
from benchmarks.speed.studies import SLUG, answered_study, synthetic_study
from benchmarks.speed.table import Row, at_most, faster, markdown, p95, plain, within
from benchmarks.speed.visitors import API, Admin, Participant, staleness
from tests.installation import Installation

ABOUT_THE_SAME = 1.25
PLAYERS, PAUSE_SECONDS = 8, 0.15


def run(bench: Bench) -> str:
    answers = bench.size(1_000_000, 30_000)
    lab = bench.install(answered_study(bench, answers))
    return markdown([*_catalogue(bench), *_export(bench, lab, answers), *_scoreboard(bench, lab)])


def _catalogue(bench: Bench) -> list[Row]:
    size = bench.size((1_000_000, ML_32M_MOVIES), (40_000, 2000))
    lab = bench.install(synthetic_study(bench, *size))
    lab.serve()
    participant, rng = Participant(lab, 0), Random(0)
    searches, starts, playable = [], [], set()
    for movie in rng.sample(read_rows(release(bench, *size) / "movies.csv"), bench.size(60, 6)):
        for typed in _keystrokes(movie["title"], rng):
            found = participant.api("GET", f"{API}movies/?q={quote(typed)}")["results"]
            searches.append(participant.ms)
            playable |= {choice["id"] for choice in found if choice["available"]}
    for id in rng.sample(sorted(playable), min(len(playable), bench.size(300, 20))):
        participant.start(id)
        starts.append(participant.ms)
    lab.kill()
    return [
        at_most(f"Starting a task, {size[1]:,} movies, p95", p95(starts), "ms", 30),
        at_most(f"Search, p95 of {len(searches)} keystrokes", p95(searches), "ms", 30),
        plain("A worker's first task", starts[0], "ms"),
        plain("A worker's first search", searches[0], "ms"),
    ]


def _keystrokes(title: str, rng: Random) -> list[str]:
    """The search box after each key. One title in four has a letter left out."""
    text = title.rpartition(" (")[0].lower()[:20]
    if rng.random() < 0.25:
        slip = rng.randrange(len(text))
        text = text[:slip] + text[slip + 1 :]
    return [text[:end].strip() for end in range(1, len(text) + 1)]


def _export(bench: Bench, lab: Installation, answers: int) -> list[Row]:
    few, small = _export_cost(bench.install(answered_study(bench, answers // 10)))
    many, large = _export_cost(lab)
    sample = bench.size(5000, 100)
    potato = sample / Potato(bench).export_cost(sample).seconds
    work = f"`export --format csv`, {many:,} answers"
    return [
        at_most(work, large.seconds, "s", 10),
        faster(work, many / large.seconds, "/s", f"Potato, on {sample:,},", potato, None),
        within(
            "Its peak memory",
            *(large.megabytes, "MB", f"Ours, on {few:,},", small.megabytes, ABOUT_THE_SAME),
        ),
    ]


def _export_cost(lab: Installation) -> tuple[int, Cost]:
    cost = timed(lab, "export", SLUG, "export", "--format", "csv")
    with (lab.folder / "export/labels.csv").open("rb") as lines:
        exported = sum(1 for _ in lines) - 1
    require(exported == lab.report(SLUG)["labels"], "The export and the report disagree.")
    return exported, cost


def _scoreboard(bench: Bench, lab: Installation) -> list[Row]:
    rounds, seconds = bench.size((2, 12), (1, 3))
    alone, watched, first, served, stale = [], [], [], [], []
    for _ in range(rounds):
        # Each round starts a server that has not read the study yet.
        lab.serve()
        players, admin = [Participant(lab, seed) for seed in range(PLAYERS)], Admin(lab)
        play(players, 1)  # to warm up
        alone += play(players, seconds, PAUSE_SECONDS)
        admin.open_scoreboard()
        first.append(admin.ms)
        watched += _play_watched(players, admin, seconds)
        stale += staleness(players, admin)
        served += admin.redraw_ms
        lab.kill()
    closed = "Ours, with it closed,"
    return [
        at_most(f"Scoreboard, {admin.shown[0][1]:,} answers, first view", median(first), "ms", 50),
        at_most(f"Scoreboard, median of {len(served)} redraws", median(served), "ms", 50),
        plain("Scoreboard, slowest redraw", max(served), "ms"),
        at_most("Scoreboard, stalest answer", max(stale), "s", 5),
        *(
            within(
                f"An answer with it open, {name}",
                of(watched),
                "ms",
                closed,
                of(alone),
                ABOUT_THE_SAME,
            )
            for name, of in (("median", median), ("p95", p95))
        ),
    ]


def _play_watched(players: list[Participant], admin: Admin, seconds: float) -> list[float]:
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(admin.watch, stop := Event())
        try:
            return play(players, seconds, PAUSE_SECONDS)
        finally:
            stop.set()
            watching.result()
