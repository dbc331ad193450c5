"""Starting and locking tasks."""

from random import SystemRandom

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from labelling.analysis.dealing import PARTICIPANTS_PER_DECK, Pool, draw_deck, shuffled
from labelling.errors import Conflict
from labelling.models import Answer, Card, Deck, Participant, Study, Task
from labelling.play.accounts import require_open
from labelling.play.journey import standing_of
from labelling.play.privacy import unless_withdrawn
from labelling.play.shelves import WELL_KNOWN, shelves_of
from labelling.studies.creating import pool_for
from models_catalog.errors import InputError

RANDOM = SystemRandom()


def start_task(participant: Participant, movie_id: int, via: str = "") -> tuple[Task, bool]:
    """Return the participant's one task for this movie, and whether it was dealt just now."""
    if task := participant.tasks.filter(movie_id=movie_id).first():
        return task, False
    study = participant.study
    _require_may_start(participant)
    pool = pool_for(study, movie_id)
    if not pool.ranks:
        raise InputError(f"Movie {movie_id} is not part of this study. Please pick another.")
    check = _attention_card(study, movie_id, pool) if study.attention_cards else None
    with unless_withdrawn(participant):
        details = {"via": via, "depth": pool.depth, "full_details": study.full_details}
        task, created = participant.tasks.get_or_create(movie_id=movie_id, defaults=details)
        if created:
            _deal(task, pool, _use_deck(study, movie_id, pool), check)
    return task, created


def finish_task(task: Task) -> None:
    """Lock the task's answers. Safe to repeat."""
    with transaction.atomic():
        if Task.objects.filter(id=task.id, finished_at=None).update(finished_at=timezone.now()):
            cards = task.cards.aggregate(
                answered=Count("id", filter=~Q(answer="") & Q(instructed_answer="")),
                open=Count("id", filter=Q(answer="")),
            )
            Task.objects.filter(id=task.id).update(
                answer_count=cards["answered"], complete=not cards["open"]
            )


def _require_may_start(participant: Participant) -> None:
    study = participant.study
    require_open(study)
    if participant.consented_at is None:
        raise Conflict("Please give your consent first.", "no_consent")
    if (study.task_quota or study.minutes) and standing_of(participant).fulfilled:
        raise Conflict("You have done all that this study asks. Thank you!", "fulfilled")


def _use_deck(study: Study, movie_id: int, pool: Pool) -> list[int]:
    deck, _ = Deck.objects.select_for_update().get_or_create(study=study, movie_id=movie_id)
    if not deck.uses_left:
        deck.candidates, deck.uses_left = draw_deck(pool, RANDOM), PARTICIPANTS_PER_DECK
    deck.uses_left -= 1
    deck.save(update_fields=["candidates", "uses_left"])
    return list(deck.candidates)


def _deal(task: Task, pool: Pool, candidates: list[int], check: Card | None) -> None:
    cards = [Card(candidate_id=id, ranks=pool.ranks[id]) for id in shuffled(candidates, RANDOM)]
    if check:
        cards.insert(RANDOM.randint(0, len(cards)), check)
    for position, card in enumerate(cards):
        card.task, card.position = task, position
    Card.objects.bulk_create(cards)


def _attention_card(study: Study, movie_id: int, pool: Pool) -> Card | None:
    """A card on a movie from outside the pool, so that no pair loses its turn to it."""
    known = shelves_of(study).by_ratings[:WELL_KNOWN]
    outside = [id for id in known if id != movie_id and id not in pool.ranks]
    if not outside:
        return None
    return Card(
        candidate_id=RANDOM.choice(outside),
        ranks=bytes(len(study.builds)),
        instructed_answer=RANDOM.choice([Answer.SIMILAR, Answer.NOT_SIMILAR]),
    )
