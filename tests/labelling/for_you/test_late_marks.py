import pytest

from labelling.models import MarkRevision, MovieRating, Participant, WatchlistEntry
from labelling.play.privacy import withdraw
from tests.players import joined


@pytest.fixture
def put(study):
    player = joined(study)
    player.play(1, cards=1)
    return lambda path, **body: player.call("put", f"studies/pilot/for-you/{path}/", body)


def test_a_late_change_neither_replaces_nor_revives_a_mark(put):
    put("ratings/2", stars=5, revision=20)
    put("ratings/3", stars=None, revision=20)
    put("watchlist/3", saved=False, revision=20)
    late = [
        put("ratings/2", stars=1, revision=10),
        put("ratings/3", stars=1, revision=10),
        put("watchlist/3", saved=True, revision=10),
        put("watchlist/2", saved=True, revision=10),
    ]
    assert [reply.status_code for reply in late] == [200] * 4
    assert list(MovieRating.objects.values_list("movie", "stars")) == [(2, 5)]
    assert list(WatchlistEntry.objects.values_list("movie", flat=True)) == [2]


def test_a_mark_does_not_go_to_the_next_person_at_the_computer(put):
    refusal = put("ratings/2", stars=5, participant=Participant.objects.get().id + 1)
    assert (refusal.json()["code"], MovieRating.objects.count()) == ("not_yours", 0)


def test_withdrawal_leaves_no_trace_of_marks_taken_back(put):
    put("ratings/2", stars=None, revision=1)
    assert MarkRevision.objects.exists()
    withdraw(Participant.objects.get())
    assert not MarkRevision.objects.exists()
