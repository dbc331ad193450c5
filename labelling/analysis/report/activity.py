"""What the participants did, and who is left out."""

from collections import defaultdict

import numpy as np

from labelling.analysis.report.breakdowns import iso_time
from labelling.analysis.report.pairs import MovieNames
from labelling.analysis.report.shapes import (
    Activity,
    Excluded,
    Playing,
    SetAside,
    Share,
    Spread,
    Survey,
)
from labelling.analysis.scored import Scored
from labelling.analysis.stats.counts import Array, ratio, sum_by
from labelling.analysis.table import (
    EXCLUDED,
    EXCLUSION,
    REPEAT,
    SET_ASIDE,
    WAYS_OF_CHOOSING,
    LabelTable,
)

PLAYING_SECONDS = 120
PLAYERS_NAMED = 12


def activity(scored: Scored) -> Activity:
    tasks, pairs = scored.tasks, scored.pairs
    _, person, task_counts = np.unique(tasks.judge, return_inverse=True, return_counts=True)
    answers = sum_by(person, tasks.answers)
    via = np.bincount(tasks.via, minlength=len(WAYS_OF_CHOOSING) + 1)[:-1]
    depths = tasks.depth[tasks.depth > 0]
    return {
        "tasks": len(tasks),
        "pairs": len(pairs),
        "chosen_movies": len(np.unique(tasks.movie)),
        "movies": len(np.union1d(tasks.movie, pairs.candidate)),
        "data_points": int(tasks.counts.sum()),
        "mean_depth": ratio(depths.sum(), len(depths)),
        "finished_share": ratio(tasks.finished.sum(), (tasks.last_answer > 0).sum()),
        "tasks_per_participant": _spread(task_counts),
        "answers_per_participant": _spread(answers),
        "data_points_per_participant": _spread(sum_by(person, tasks.counts.sum(axis=(1, 2)))),
        "answer_counts": sorted(answers.tolist(), reverse=True),
        "seconds_per_task": _spread((tasks.last_answer - tasks.started)[tasks.finished] / 1000),
        "chosen_via": {
            name: {"tasks": int(count), "share": ratio(count, via.sum())}
            for name, count in zip(WAYS_OF_CHOOSING, via, strict=True)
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


def playing(scored: Scored, now: int, movie_names: MovieNames) -> Playing:
    tasks = scored.tasks
    recent = tasks.take(tasks.last_answer > now - PLAYING_SECONDS * 1000)
    recent = recent.take(recent.last_answer.argsort(kind="stable"))
    movie_of = dict(zip(recent.judge.tolist(), recent.movie.tolist(), strict=True))
    newest_first = list(dict.fromkeys(recent.judge[::-1].tolist()))
    named = sorted(newest_first[:PLAYERS_NAMED])
    movies = movie_names(movie_of[judge] for judge in named)
    return {
        "count": len(movie_of),
        "latest": [
            {
                "participant": scored.table.judges.name[judge],
                "movie": movies[movie_of[judge]],
                "answers": int(tasks.answers[tasks.judge == judge].sum()),
            }
            for judge in named
        ],
    }


def share(table: LabelTable, task: Array) -> Share:
    """Of some labels, given by the task of each."""
    return {"participants": len(np.unique(table.tasks.judge[task])), "labels": len(task)}


def set_aside(table: LabelTable) -> SetAside:
    task = table.labels.task[np.isin(table.labels.status, SET_ASIDE)]
    return {**share(table, task), "tasks": len(np.unique(task))}


def excluded(table: LabelTable) -> Excluded:
    people = int((table.judges.exclusion_reason != "").sum())
    return {
        "participants": people,
        "labels": int((table.labels.status == EXCLUDED).sum()),
        "reasons": [{"reason": EXCLUSION, "participants": people}] if people else [],
    }


def survey(scored: Scored) -> Survey | None:
    """Without those who are excluded, repeat accounts, and those wholly set aside."""
    table, judges = scored.table, scored.table.judges
    left_out = np.isin(table.labels.status, [*SET_ASIDE, REPEAT])
    screened = table.tasks.judge[table.labels.task[left_out]]
    heard = judges.exclusion_reason == ""
    heard[np.setdiff1d(screened, scored.judges)] = False
    order = judges.completed.argsort(kind="stable")
    forms = list(filter(None, judges.survey[order[heard[order]]]))
    if not forms:
        return None
    scales: dict[str, list[int]] = defaultdict(lambda: [0] * 5)
    comments = 0
    for form in forms:
        for item in form:
            if isinstance(item["answer"], int):
                scales[item["question"]][item["answer"] - 1] += 1
            elif item["answer"]:
                comments += 1
    return {
        "respondents": len(forms),
        "statements": [
            {"question": text, "counts": n, "mean": float(np.average(range(1, 6), weights=n))}
            for text, n in scales.items()
        ],
        "comments": comments,
        "latest_comments": [],
    }
