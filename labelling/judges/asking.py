"""Having an endpoint judge a study's lists."""

import time
from collections.abc import Iterator
from functools import partial

from django.utils.text import slugify

from labelling.analysis.report.wording import counted
from labelling.judges.endpoint import Endpoint
from labelling.judges.naming import judge_named, takes
from labelling.judges.prompt import opening_for, question_on
from labelling.judges.replies import Replies
from labelling.labels.predictions import Values, save_predictions, values_of
from labelling.models import JudgeReply, Study
from labelling.studies.concluding import settled
from models_catalog.errors import keeping
from models_catalog.models import Catalogue, catalogue_noun
from models_catalog.progress import Progress, silent
from models_catalog.similarity.building import load_corpus
from models_catalog.similarity.without_tmdb import without_tmdb

# Each save takes a look at the study, and makes every process read the predictions again.
SECONDS_BETWEEN_SAVES = 5
KEPT = "Every reply so far is kept, and asking again carries on from there."


def ask_judge(
    study: Study,
    progress: Progress = silent,
    *,
    name: str = "",
    limit: int | None = None,
    with_tmdb: bool = False,
) -> str:
    """Judge the pools of the `limit` best-known movies. Safe to repeat, which resumes it.

    `with_tmdb` is the operator's leave to send plots that came from TMDb.
    """
    catalogue = Catalogue.require()
    endpoint = Endpoint(opening_for(catalogue))
    name = name or _default_name(study, endpoint)
    machine = judge_named(study, name, endpoint.model, endpoint.prompt)
    movies, stored = study.population[:limit], values_of(machine)
    unsaved: Values = {}
    added, saved_at = 0, time.monotonic()
    replies = Replies(endpoint)
    with keeping([KEPT]):
        try:
            for movie, values in _judged(study, movies, stored, replies, with_tmdb, progress):
                unsaved[movie], added = values, added + len(values)
                if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                    _save(study, name, endpoint, unsaved)
                    unsaved, saved_at = {}, time.monotonic()
        finally:
            replies.close()
            # A purge that came meanwhile has missed the latest replies.
            if Study.objects.get(id=study.id).purged:
                JudgeReply.objects.filter(from_tmdb=True).delete()
            _save(study, name, endpoint, unsaved)
    lines = [
        f"{name} has {counted(added, 'new prediction')} for the {catalogue.foremost} "
        f"{counted(len(movies), catalogue_noun())}. Replies: {replies.paid:,} new and "
        f"{replies.reused:,} from before.",
        *(f"No answer on {counted(n, 'pair')}: {cause}." for cause, n in replies.failures.items()),
    ]
    if name != study.assist:
        lines.append(f"They are shown only, as the plan does not name {name} to assist.")
    elif Study.objects.get(id=study.id).concluded_at:
        lines.append("Those that came after the study's conclusion are shown only.")
    return "\n".join(lines)


def _default_name(study: Study, endpoint: Endpoint) -> str:
    model = endpoint.model
    assistant = study.machines.filter(name=study.assist).first()
    if assistant and takes(assistant, model, endpoint.prompt):
        return assistant.name
    return slugify(model.rpartition("/")[2].replace(".", "-").replace(":", "-"))[:50] or "judge"


def _judged(
    study: Study,
    movies: list[int],
    stored: Values,
    replies: Replies,
    with_tmdb: bool,
    progress: Progress,
) -> Iterator[tuple[int, dict[int, float]]]:
    """Whole pools in a fixed order, so nothing that was dealt decides which pairs are predicted."""
    catalogue = Catalogue.require()
    corpus = load_corpus() if with_tmdb else without_tmdb(load_corpus())
    rows, pools = {row["id"]: row for row in corpus.movies}, study.pools
    others = [position for position, build in enumerate(study.builds) if not build.from_tmdb]
    for done, movie in enumerate(movies):
        tick = partial(progress, f"Judging each {catalogue.noun}'s lists", done, len(movies))
        tick()
        ranks = pools.of(movie).ranks
        missing = sorted(ranks.keys() - stored.get(movie, {}).keys())
        questions = {id: question_on(catalogue, rows[movie], rows[id]) for id in missing}
        from_tmdb = {
            questions[id] for id in missing if with_tmdb or not any(ranks[id][m] for m in others)
        }
        said = replies.to(questions.values(), from_tmdb, tick)
        if said:
            yield movie, {id: said[text] for id, text in questions.items() if text in said}


def _save(study: Study, name: str, endpoint: Endpoint, values: Values) -> None:
    if not values:
        return
    with settled(study) as current:
        machine = judge_named(current, name, endpoint.model, endpoint.prompt)
        save_predictions(machine, values, shown_only=values if current.concluded_at else ())
