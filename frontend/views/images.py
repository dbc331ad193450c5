"""The catalogue's own pictures. A name cannot be guessed, and its content never changes."""

from django.http import FileResponse, Http404, HttpRequest
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from models_catalog.catalogue.images import FOLDER, image_path

YEAR_SECONDS = 365 * 24 * 3600


@require_safe
@cache_control(public=True, max_age=YEAR_SECONDS, immutable=True)
def image(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(image_path(f"{name}.jpg").open("rb"), content_type="image/jpeg")
    except OSError as error:
        raise Http404 from error


urlpatterns = [path(f"{FOLDER}/<slug:name>.jpg", image, name="image")]
