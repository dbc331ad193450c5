from random import Random

import pytest

from tests.factories import make_answers


@pytest.fixture
def played(study):
    """Eight people play eight movies. They like alpha's candidates far more than the others'."""
    rng = Random(0)
    for person in range(8):
        for movie in range(1, 9):
            ranks = study.pools.of(movie).ranks
            answers = {
                candidate: rng.choices(
                    ["similar", "not_similar", "skip"],
                    [8, 1, 1] if ranks[candidate][0] else [2, 7, 1],
                )[0]
                for candidate in rng.sample(sorted(ranks), 20)
            }
            make_answers(study, f"person-{person}", movie, answers)
    return study
