from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from models_catalog.models import Catalogue


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Catalogue.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
