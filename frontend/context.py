from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from models_catalog.models import Catalogue


def catalogue(request: HttpRequest) -> dict[str, object]:
    """Let every page say when it shows the bundled sample."""
    return {"catalogue": SimpleLazyObject(Catalogue.objects.first)}
