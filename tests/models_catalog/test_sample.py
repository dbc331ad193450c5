import numpy as np
import pytest

from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.sample import install_sample
from models_catalog.sources import enrich_tmdb


def test_the_sample_is_complete_has_keen_viewers_and_cannot_be_enriched(db):
    install_sample()
    movies = Movie.objects.all()
    assert len(movies) >= 300
    assert all(m.plot and m.writers and len(m.cast) >= 3 and m.rating_count for m in movies)
    assert (np.diff(load_ratings().starts) >= 150).sum() >= 20
    with pytest.raises(InputError, match="sample has no IMDb or TMDb ids"):
        enrich_tmdb()
