"""Small made-up catalogues, builds, studies and answers."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from labelling.models import Label, Participant, Status, Task
from labelling.studies.creating import create_study
from models_catalog.models import Catalogue, Movie
from models_catalog.similarity.builds import save_build
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists

GENRES = ["Action", "Comedy", "Drama", "Horror"]
# "2" is the key of one book, and the number of another.
BOOK_KEYS = ["043902348X", "007", "9780439023481", "7", "2", "NA", 'a "b", c', "书-1"]


def make_movies(count=60):
    """Movies 1 to `count`, the first being the most rated."""
    Catalogue.objects.create(release="made-up", rating_count=0, user_count=0)
    return Movie.objects.bulk_create(
        Movie(
            id=number,
            title=f"Movie {number}",
            year=1950 + number % 70,
            genres=[GENRES[number % len(GENRES)]],
            plot=f"What happens in movie {number}.",
            rating_count=1000 - number,
        )
        for number in range(1, count + 1)
    )


def make_books(count=60, **fields):
    """An owner's catalogue. Book 1 has the first of `BOOK_KEYS`, and there is no popularity."""
    about = {"noun": "book", "plural": "books", "creator": "Elm Library", "licence": "CC BY 4.0"}
    Catalogue.objects.create(
        release="shelf.csv", rating_count=0, user_count=0, is_own=True, **about | fields
    )
    keys = [*BOOK_KEYS, *(f"b{1000 - number}" for number in range(count))][:count]
    return Movie.objects.bulk_create(
        Movie(id=number, key=key, title=f"Tale {number}", shown=[["Author", f"Writer {number}"]])
        for number, key in enumerate(keys, start=1)
    )


def make_build(name, candidates_by_movie, **options):
    movie_ids = sorted(candidates_by_movie)
    candidates = np.full((len(movie_ids), TOP), NO_MOVIE, np.int32)
    for row, movie_id in zip(candidates, movie_ids, strict=True):
        row[: len(candidates_by_movie[movie_id])] = candidates_by_movie[movie_id]
    scores = np.where(candidates == NO_MOVIE, 0, 1 / np.arange(1, TOP + 1))
    lists = Lists(np.array(movie_ids, np.int32), candidates, scores)
    return save_build(name, lists, parameters={}, inputs={}, **options)


def make_random_build(name, seed, **options):
    rng, ids = np.random.default_rng(seed), sorted(Movie.objects.values_list("id", flat=True))
    lists = {id: rng.permutation([other for other in ids if other != id])[:TOP] for id in ids}
    return make_build(name, lists, **options)


def make_study(slug="pilot", models=("alpha", "beta", "gamma"), **settings):
    if not Catalogue.objects.exists():
        make_movies()
    builds = [make_random_build(name, seed) for seed, name in enumerate(models)]
    return create_study(slug, builds, **{"status": Status.OPEN, "screening": False, **settings})


def make_answers(study, username, movie_id, answers, finished=True, seconds=100):
    """Record `answers`, a mapping from candidate id to answer, as one task."""
    pool, now = study.pools.of(movie_id), timezone.now()
    participant, _ = Participant.objects.get_or_create(
        study=study, username=username, defaults={"consented_at": now}
    )
    study.fix_plan()
    task = Task.objects.create(
        participant=participant,
        movie_id=movie_id,
        depth=pool.depth,
        size=len(answers),
        started_at=now - timedelta(seconds=seconds),
        locked_at=now if finished else None,
    )
    Label.objects.bulk_create(
        Label(
            task=task,
            position=position,
            candidate_id=candidate,
            ranks=pool.ranks.get(candidate, bytes(len(study.builds))),
            answer=answer,
            changed_at=now,
        )
        for position, (candidate, answer) in enumerate(answers.items())
    )
    return task
