"""Deleting what came from TMDb, while labels and scores stay whole."""

import shutil

from django.db.models import Q
from django.utils import timezone

from labelling.models import Card, Deck, JudgeReply, Label, Status, Study
from labelling.studies.assistant import forget_lists
from models_catalog.catalogue.facts import TMDB_IMAGES, forget_facts, save_facts
from models_catalog.jobs.uploads import discard_uploads
from models_catalog.models import Build, Job, MovieFacts, Source
from models_catalog.progress import Progress, silent
from models_catalog.similarity.encoder import EMBEDDING_CACHE
from models_catalog.storage import data_path
from models_catalog.taste.store import prepare_taste

CARDS_PER_WRITE = 5000


def purge_tmdb(progress: Progress = silent) -> str:
    """Safe to repeat, which also completes a purge that was cut short."""
    progress("Deleting TMDb's lists")
    builds = Build.objects.filter(from_tmdb=True)
    purged = builds.usable().update(purged_at=timezone.now())
    for build in builds:
        if data_path(build.file).exists():
            shutil.rmtree(data_path(build.file))
    studies = Study.objects.filter(id__in=Study.objects.filter(pins__build__in=builds))
    studies.exclude(preview_of=None).delete()
    for study in studies:
        _forget_dealing(study)
        forget_lists(study)
    JudgeReply.objects.filter(from_tmdb=True).delete()
    # A file that is kept for a retry may hold TMDb's lists too.
    discard_uploads(Job.objects.stopped())
    progress("Deleting TMDb's facts and posters")
    forget_facts(Source.TMDB)
    _forget_posters()
    # Some of its vectors may stand for TMDb's plots.
    data_path(EMBEDDING_CACHE).unlink(missing_ok=True)
    # Its stored copy holds directors' names.
    prepare_taste(progress)
    return (
        f"Deleted TMDb's facts and posters. Builds deleted: {purged}. Studies that start no new "
        f"tasks: {', '.join(study.slug for study in studies) or 'none'}. Labels are kept."
    )


def _forget_dealing(study: Study) -> None:
    """Drop the decks, and who proposed each card that can no longer be answered."""
    Deck.objects.filter(study=study).delete()
    blank = bytes(len(study.builds))
    locked = Q() if study.status == Status.CLOSED else Q(task__locked_at__isnull=False)
    Label.objects.filter(locked, task__participant__study=study, answer="").update(ranks=blank)
    # A label has its own copy.
    ids = list(
        Card.objects.filter(locked, task__participant__study=study).values_list("id", flat=True)
    )
    for start in range(0, len(ids), CARDS_PER_WRITE):
        Card.objects.filter(id__in=ids[start : start + CARDS_PER_WRITE]).update(ranks=blank)


def _forget_posters() -> None:
    for source in (Source.FILE, Source.OMDB):
        facts = MovieFacts.objects.filter(source=source).values_list("movie_id", "values")
        cleaned = {
            id: values | {"poster_url": ""}
            for id, values in facts.iterator()
            if values.get("poster_url", "").lower().startswith(TMDB_IMAGES)
        }
        save_facts(source, cleaned)
