import pytest

from models_catalog.taste.describing import describe
from models_catalog.taste.interface import Evidence
from models_catalog.taste.summarising import stars_matrix
from tests.tastes import planted_movies, planted_ratings


@pytest.fixture(scope="package")
def features():
    return describe([vars(movie) for movie in planted_movies()])


@pytest.fixture(scope="package")
def evidence(features):
    return Evidence(features, stars_matrix(planted_ratings(), features))
