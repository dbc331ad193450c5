"""Starting and locking tasks."""

from random import SystemRandom

from django.db.models import Q

from labelling.analysis.dealing import WELL_KNOWN, Pool, shuffled
from labelling.analysis.plan import FREE
from labelling.errors import Conflict
from labelling.models import Answer, Card, Participant, Status, Study, Task, Via
from labelling.play.accounts import require_open
from labelling.play.decks import use_deck
from labelling.play.journey import standing_of
from labelling.play.offers import take_offer
from labelling.play.privacy import unless_withdrawn
from labelling.play.shelves import shelves_of
from labelling.studies.concluding import settle_if_full, settle_if_grown
from labelling.studies.locking import lock_tasks
from models_catalog.errors import InputError
from models_catalog.models import catalogue_noun, is_own_catalogue

RANDOM = SystemRandom()


def start_task(participant: Participant, movie_id: int, via: str = "") -> tuple[Task, bool]:
    """Return the participant's one task for this movie, and whether it was dealt just now."""
    if task := participant.tasks.filter(movie_id=movie_id).first():
        return task, False
    study = participant.study
    _require_may_start(participant)
    pool = study.pools.of(movie_id)
    if not pool.ranks:
        which = f"That {catalogue_noun()}" if is_own_catalogue() else f"Movie {movie_id}"
        raise InputError(f"{which} is not part of this study. Please pick another.")
    check = _attention_card(study, movie_id, pool) if study.attention_cards else None
    with unless_withdrawn(participant):
        _require_room_in_quota(participant, movie_id)
        if task := participant.tasks.filter(movie_id=movie_id).first():
            return task, False  # Another tab got there first.
        take_offer(participant, movie_id)
        deck = use_deck(study, movie_id, pool, RANDOM)
        task = participant.tasks.create(
            movie_id=movie_id,
            via=via if study.choice == FREE else Via.OFFER,
            depth=pool.depth,
            size=len(deck),
            full_details=study.full_details,
        )
        _deal(task, pool, deck, check)
    return task, True


def lock_task(task: Task) -> None:
    """Safe to repeat."""
    lock_tasks(Task.objects.filter(id=task.id).exclude(participant__study__status=Status.CLOSED))
    study = task.participant.study
    if study.target_participants and standing_of(task.participant).fulfilled:
        settle_if_full(study)
    settle_if_grown(study)


def _require_may_start(participant: Participant) -> None:
    study = participant.study
    require_open(study)
    if participant.consented_at is None:
        raise Conflict("Please give your consent first.", "no_consent")
    if (study.task_quota or study.minutes) and standing_of(participant).fulfilled:
        raise Conflict("You have done all that this study asks. Thank you!", "fulfilled")


def _require_room_in_quota(participant: Participant, movie_id: int) -> None:
    """Tasks under way hold their places, since each of them can still be finished."""
    quota = participant.study.task_quota
    holding = participant.tasks.filter(Q(finished=True) | Q(locked_at=None))
    if quota and holding.exclude(movie_id=movie_id).count() >= quota:
        raise Conflict(
            f"You have opened as many {catalogue_noun().plural} as this study asks for. "
            "Finish or stop one first.",
            "task_open",
        )


def _deal(task: Task, pool: Pool, deck: dict[int, float], check: Card | None) -> None:
    order = shuffled(deck, RANDOM)
    cards = [Card(candidate_id=id, ranks=pool.ranks[id], chance=deck[id]) for id in order]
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
