from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from labelling.analysis.dealing import DECK_SIZE, LEAST_CARDS, draw_deck, pool_lists, shuffled

model_lists = st.lists(
    st.lists(st.integers(1, 70), min_size=5, max_size=20, unique=True), min_size=1, max_size=6
)


def test_lists_are_cut_to_the_shortest_and_shared_pairs_keep_both_ranks():
    pool = pool_lists([[1, 2, 3, 4, 5, 6, 7], [7, 8, 1, 9, 10]])
    assert pool.depth == 5
    assert list(pool.ranks[1]) == [1, 3]
    assert list(pool.ranks[7]) == [0, 1]
    assert 6 not in pool.ranks


def test_a_list_under_five_puts_the_movie_outside_the_study():
    assert pool_lists([[1, 2, 3, 4, 5], [1, 2, 3, 4]]).ranks == {}


@given(model_lists, st.integers())
def test_a_deck_is_distinct_and_gives_each_group_its_share_to_within_a_card(lists, seed):
    pool = pool_lists(lists)
    deck = draw_deck(pool, Random(seed))
    assert len(set(deck)) == len(deck) == min(DECK_SIZE, len(pool.ranks))

    def groups(candidates):
        return Counter(tuple(rank > 0 for rank in pool.ranks[c]) for c in candidates)

    for group, size in groups(pool.ranks).items():
        assert abs(groups(deck)[group] - size * len(deck) / len(pool.ranks)) < 1


def test_every_pair_is_equally_likely_at_every_position():
    pool = pool_lists([range(20), range(10, 30), range(27, 47)])
    rng = Random(1)
    seen = Counter(
        place for _ in range(8000) for place in enumerate(shuffled(draw_deck(pool, rng), rng))
    )
    assert len(seen) == DECK_SIZE * 47
    assert chisquare(list(seen.values())).pvalue > 0.01


@given(model_lists.filter(lambda lists: len(lists) > 1), st.integers())
def test_a_focused_deck_fills_the_board_and_leaves_every_pair_a_chance(lists, seed):
    pool = pool_lists(lists)
    deck, chances = draw_deck(pool, Random(seed), [0, 1]), pool.chance_of_each([0, 1])
    assert min(LEAST_CARDS, len(pool.ranks)) <= len(deck) <= DECK_SIZE
    assert all(0 < chance <= 1 + 1e-9 for chance in chances.values())
    assert sum(chances.values()) == pytest.approx(len(deck))


def test_a_focused_deck_deals_each_pair_as_often_as_its_recorded_chance():
    pool, rng = pool_lists([range(20), range(8, 28), range(25, 45)]), Random(1)
    seen = Counter(id for _ in range(20_000) for id in draw_deck(pool, rng, [0, 1]))
    chances = pool.chance_of_each([0, 1])
    assert {id: n / 20_000 for id, n in seen.items()} == pytest.approx(chances, abs=0.01)
    assert chances[0] > 5 * chances[10]
