"""A made-up catalogue in which two movies are similar when they have the same director."""

import json
from io import StringIO

import numpy as np
from django.core.management import call_command

from models_catalog.catalogue.facts import save_facts
from models_catalog.catalogue.movielens import import_movielens
from models_catalog.models import Source
from tests import factories

IDS = range(1, 81)
GENRES = ["Action", "Comedy", "Drama"]


def director(movie):
    return movie % 4


def install_world(folder):
    folder.mkdir()
    rng = np.random.default_rng(0)
    movies = [f"{id},Film {id} ({1960 + id * 7 % 50}),{rng.choice(GENRES)}" for id in IDS]
    ratings = [
        f"{user},{id},{rng.integers(1, 6)}"
        for user in range(40)
        for id in IDS
        if rng.random() < 0.4
    ]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *movies]))
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating", *ratings]))
    import_movielens(str(folder))
    save_facts(Source.FILE, directors())
    return folder


def directors():
    return {id: {"directors": [f"Director {director(id)}"]} for id in IDS}


def judged_pairs(count=400, seed=0):
    pairs = np.random.default_rng(seed).choice(IDS, (count, 2)).tolist()
    return {(a, b): director(a) == director(b) for a, b in pairs if a != b}


def write_pairs(path, pairs):
    rows = [f"{a},{b},{int(similar)}" for (a, b), similar in pairs.items()]
    path.write_text("\n".join(["movie_id,candidate_id,answer", *rows]))
    return path


def answer_all(study, pairs):
    for movie in {movie for movie, _ in pairs}:
        answers = {
            b: "similar" if yes else "not_similar" for (a, b), yes in pairs.items() if a == movie
        }
        factories.make_answers(study, "someone", movie, answers)


def without_encoder(folder):
    """Make it seem that the operator's encoder was in this folder, so that none is downloaded."""
    build = factories.make_build("embedding", {1: [2]})
    build.parameters = {"encoder": str(folder)}
    build.save()


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


def evaluate(*arguments):
    result = json.loads(run("evaluate_models", "--json", *arguments))
    return result, {model["name"]: model for model in result["models"]}
