from random import Random

from tests.factories import make_answers


def crowd(study, liking, people=range(8), movies=range(1, 9), **options):
    """Each person finds a model's candidates similar with the chance that `liking` gives it."""
    for person in people:
        rng = Random(person)
        for movie in movies:
            ranks = study.pools.of(movie).ranks
            answers = {}
            for candidate in rng.sample(sorted(ranks), 20):
                chance = max(p for p, rank in zip(liking, ranks[candidate], strict=True) if rank)
                answers[candidate] = "similar" if rng.random() < chance else "not_similar"
            make_answers(study, f"person-{person}", movie, answers, **options)
