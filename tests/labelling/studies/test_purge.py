from labelling.models import Card, Deck, Status, Study
from labelling.results.report import study_report
from labelling.studies.creating import create_study
from labelling.studies.preview import create_preview
from labelling.studies.purge import purge_tmdb
from models_catalog.catalogue.facts import save_facts
from models_catalog.models import Movie, Source
from models_catalog.sources.tmdb_lists import tmdb_age
from models_catalog.storage import data_path
from tests.factories import make_random_build
from tests.players import joined


def test_a_purge_deletes_what_is_tmdbs_and_leaves_scores_and_other_studies_whole(study):
    tmdb = make_random_build("tmdb", 9, from_tmdb=True)
    affected = create_study(
        "affected", [tmdb, study.builds[0]], status=Status.OPEN, screening=False
    )
    create_preview(affected)
    save_facts(Source.TMDB, {1: {"plot": "Theirs"}})
    posters = {2: "https://image.tmdb.org/t/p/a.jpg", 3: "https://example.org/b.jpg"}
    save_facts(
        Source.FILE, {id: {"poster_url": url, "plot": "Ours"} for id, url in posters.items()}
    )
    player = joined(affected)
    player.play(1, cards=12)
    joined(study).play(1)
    before = study_report(affected)

    for _ in range(2):
        assert "no new tasks: affected." in purge_tmdb()

    assert tmdb_age() is None and not data_path(tmdb.file).exists()
    kept = Movie.objects.filter(id__lte=3).order_by("id").values_list("plot", "poster_url")
    assert list(kept) == [("", ""), ("Ours", ""), ("Ours", posters[3])]
    assert Deck.objects.get().study == study and Study.objects.count() == 2
    assert {
        bytes(card.ranks) for card in Card.objects.filter(task__participant__study=affected)
    } == {b"\0\0"}
    after = study_report(Study.objects.get(slug="affected"))
    assert (after["labels"], after["models"]) == (12, before["models"])
    assert player.start(2).status_code == 409
