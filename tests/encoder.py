import pytest

from models_catalog.errors import InputError
from models_catalog.similarity.encoder import Encoder
from models_catalog.similarity.registry import DEFAULT_ENCODER


def encoder_or_skip():
    """The real sentence encoder, where the extra is installed and the model can be fetched."""
    try:
        return Encoder(DEFAULT_ENCODER)
    except InputError as error:
        pytest.skip(str(error))
