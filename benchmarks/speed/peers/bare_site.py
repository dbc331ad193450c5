"""The least that Django and DRF can do for an answer, on the product's database settings.

Run as a module, it makes its tables. Served, it is the WSGI `application`.
"""

from typing import ClassVar

import django
from django.conf import settings

from similarity_lab.settings import DATABASES, SECRET_KEY

settings.configure(
    DATABASES=DATABASES,
    SECRET_KEY=SECRET_KEY,
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    REST_FRAMEWORK={
        "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    },
)
django.setup()

# ruff: noqa: E402, DJ008
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.http import HttpRequest, JsonResponse
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

ITEMS = 2000


class Item(models.Model):
    text = models.TextField()
    answers = models.IntegerField(default=0)

    objects: ClassVar[models.Manager] = models.Manager()

    class Meta:
        app_label = "bare"


class Label(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    item = models.ForeignKey(Item, models.CASCADE)
    answer = models.TextField()

    objects: ClassVar[models.Manager] = models.Manager()

    class Meta:
        app_label = "bare"


def join(request: HttpRequest, name: str) -> JsonResponse:
    login(request, User.objects.create(username=name))
    return JsonResponse({"next": 1})


@api_view(["PUT"])
def answer(request: Request, id: int) -> Response:
    """After the session and its user: three reads, and two writes in one commit."""
    item = Item.objects.get(id=id)
    repeated = Label.objects.filter(user=request.user, item=item).exists()
    with transaction.atomic():
        Label.objects.create(user=request.user, item=item, answer=request.data["answer"])
        Item.objects.filter(id=id).update(answers=models.F("answers") + 1)
    following = Item.objects.get(id=id % ITEMS + 1)
    return Response({"next": following.pk, "text": following.text, "repeated": repeated})


def count(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"labels": Label.objects.count()})


urlpatterns = [path("join/<name>/", join), path("items/<int:id>/", answer), path("count/", count)]
application = get_wsgi_application()

if __name__ == "__main__":
    call_command("migrate")
    with connection.schema_editor() as editor:
        editor.create_model(Item)
        editor.create_model(Label)
    Item.objects.bulk_create(Item(text="A plot. " * 25) for _ in range(ITEMS))
