"""Each movie's live deck, which is drawn once and then serves a few participants."""

from random import Random

from django.db.models import Count, Sum

from labelling.analysis.dealing import Pool, draw_deck, is_reused
from labelling.models import Deck, Study


def use_deck(study: Study, movie_id: int, pool: Pool, rng: Random) -> dict[int, float]:
    """The candidates for one more task, each with its chance. Call it in a transaction."""
    deck, _ = Deck.objects.select_for_update().get_or_create(study=study, movie_id=movie_id)
    if not is_reused(deck.uses, study.contenders, lambda: _repeats(study)):
        deck.contenders, deck.uses = study.contenders, 0
        deck.candidates = list(draw_deck(pool, rng, deck.contenders))
    deck.uses, deck.tasks = deck.uses + 1, deck.tasks + 1
    deck.save()
    chances = pool.chance_of_each(deck.contenders)
    return {candidate: chances[candidate] for candidate in deck.candidates}


def _repeats(study: Study) -> int:
    return int(study.decks.aggregate(repeats=Sum("tasks") - Count("id"))["repeats"])
