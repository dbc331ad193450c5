import random

import pytest
from django.utils import timezone

from labelling.models import Answer, Label, Participant
from labelling.results.export.contents import Contents
from labelling.results.export.folder import export_to_folder
from labelling.studies.creating import create_study
from tests.factories import make_answers, make_movies, make_random_build

# One name holds another, which a careless recipe would confuse.
MODELS = ["cf", "cf_shrunk", "tmdb"]


@pytest.fixture
def played(db):
    """Eight participants on six movies, with one of each thing that must not be counted."""
    make_movies()
    builds = [make_random_build(m, n, from_tmdb=m == "tmdb") for n, m in enumerate(MODELS)]
    study, rng = create_study("pilot", builds, status="open", completion="PAY-ME"), random.Random(1)
    for person in range(8):
        for movie in range(1, 7):
            candidates = rng.sample(sorted(study.pools.of(movie).ranks)[:14], 9)
            answers = rng.choices(Answer.values, [5, 4, 1], k=9)
            make_answers(study, f"p{person}", movie, dict(zip(candidates, answers, strict=True)))
    task = make_answers(study, "p0", 7, {8: "similar", 9: "", 10: "similar"}, finished=False)
    Label.objects.filter(task=task, candidate=10).update(instructed_answer="not_similar")
    unproposed = min(set(range(12, 61)) - study.pools.of(11).ranks.keys())
    make_answers(study, "p1", 11, {unproposed: "similar"})
    study.participants.update(consented_at=timezone.now())
    study.participants.filter(username="p7").update(exclusion_reason="Too fast")
    Participant.objects.create(study=study, username="unused")
    return study


@pytest.fixture
def export(tmp_path):
    def export(study, only=(), formats=(), folder=tmp_path / "out", **options):
        export_to_folder(Contents.of(study, **options).choose(only, formats), folder)
        return folder

    return export


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
