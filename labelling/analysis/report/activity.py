"""What the participants did, and who is left out."""

import time
from collections import Counter, defaultdict

import numpy as np

from labelling.analysis.report.breakdowns import iso_time
from labelling.analysis.report.pairs import movie_names
from labelling.analysis.report.shapes import Activity, Excluded, Imported, Playing, Spread, Survey
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import Array, ratio, sum_by
from labelling.models import Study, Via

PLAYING_SECONDS = 120
# Many leave without ending the study. After this long without an answer, they count as done.
GONE_SECONDS = 3600
PLAYERS_NAMED = 12
COMMENTS_SHOWN = 10


def activity(scored: Scored) -> Activity:
    tasks, pairs = scored.tasks, scored.pairs
    _, person, task_counts = np.unique(tasks.participant, return_inverse=True, return_counts=True)
    answers = sum_by(person, tasks.answers)
    via = np.bincount(tasks.via, minlength=len(Via))[: len(Via)]
    depths = tasks.depth[tasks.depth > 0]
    return {
        "tasks": len(tasks),
        "pairs": len(pairs),
        "chosen_movies": len(np.unique(tasks.movie)),
        "movies": len(np.union1d(tasks.movie, pairs.candidate)),
        "data_points": int(tasks.counts.sum()),
        "mean_depth": ratio(depths.sum(), len(depths)),
        "finished_share": ratio(tasks.finished.sum(), (~tasks.imported).sum()),
        "tasks_per_participant": _spread(task_counts),
        "answers_per_participant": _spread(answers),
        "data_points_per_participant": _spread(sum_by(person, tasks.counts.sum(axis=(1, 2)))),
        "answer_counts": sorted(answers.tolist(), reverse=True),
        "seconds_per_task": _spread((tasks.last_answer - tasks.started)[tasks.finished] / 1000),
        "chosen_via": {
            name: {"tasks": int(count), "share": ratio(count, via.sum())}
            for name, count in zip(Via.values, via, strict=True)
        },
        "last_answer_at": iso_time(last) if (last := tasks.last_answer.max(initial=0)) else None,
    }


def _spread(values: Array) -> Spread:
    if not len(values):
        return {"mean": None, "sd": None, "median": None, "min": None, "max": None}
    return {
        "mean": float(values.mean()),
        "sd": float(values.std(ddof=1)) if len(values) > 1 else None,
        "median": float(np.median(values)),
        "min": float(values.min()),
        "max": float(values.max()),
    }


def playing(scored: Scored) -> Playing:
    tasks = scored.tasks
    recent = tasks.take(tasks.last_answer > (time.time() - PLAYING_SECONDS) * 1000)
    recent = recent.take(recent.last_answer.argsort(kind="stable"))
    movie_of = dict(zip(recent.participant.tolist(), recent.movie.tolist(), strict=True))
    newest_first = list(dict.fromkeys(recent.participant[::-1].tolist()))
    named = sorted(newest_first[:PLAYERS_NAMED])
    movies = movie_names(movie_of[id] for id in named)
    return {
        "count": len(movie_of),
        "latest": [
            {
                "participant": scored.people[id].username,
                "movie": movies[movie_of[id]],
                "answers": int(tasks.answers[tasks.participant == id].sum()),
            }
            for id in named
        ],
    }


def participants_done(scored: Scored) -> int:
    """Those who ended the study or have gone. Imported answers have no time, so they are old."""
    tasks = scored.tasks
    recent = tasks.participant[tasks.last_answer > (time.time() - GONE_SECONDS) * 1000]
    at_work = [id for id in np.unique(recent).tolist() if not scored.people[id].completed_at]
    return len(np.unique(tasks.participant)) - len(at_work)


def excluded(scored: Scored) -> Excluded:
    people = scored.people.values()
    reasons = Counter(
        p.exclusion_reason for p in people if p.exclusion_reason and not p.withdrawn_at
    )
    return {
        "participants": reasons.total(),
        "labels": scored.excluded_answers,
        "reasons": [{"reason": text, "participants": n} for text, n in reasons.most_common()],
    }


def imported(scored: Scored) -> Imported:
    rows = scored.tasks.imported
    return {
        "participants": len(np.unique(scored.tasks.participant[rows])),
        "labels": int(scored.tasks.answers[rows].sum()),
    }


def survey(study: Study) -> Survey | None:
    counted = study.participants.filter(exclusion_reason="", withdrawn_at=None).exclude(survey=[])
    forms = list(counted.order_by("completed_at", "id").values_list("survey", flat=True))
    if not forms:
        return None
    scales: dict[str, list[int]] = defaultdict(lambda: [0] * 5)
    comments = []
    for form in forms:
        for item in form:
            if isinstance(item["answer"], int):
                scales[item["question"]][item["answer"] - 1] += 1
            elif item["answer"]:
                comments.append(item["answer"])
    return {
        "respondents": len(forms),
        "statements": [
            {"question": text, "counts": n, "mean": float(np.average(range(1, 6), weights=n))}
            for text, n in scales.items()
        ],
        "comments": len(comments),
        "latest_comments": comments[::-1][:COMMENTS_SHOWN],
    }
