from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image

from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Build, Job, Movie
from models_catalog.search import search_movies
from models_catalog.similarity.builds import load_lists

ITEMS = "sku,name,brand\n007,Red kettle,Acme\ns34,Blue kettle,Acme\nx,千と千尋の神隠し,Other\n"
CLICKS = "user,sku\nann,007\nbob,007\nann,s34\nann,007\n"


def test_the_console_previews_and_then_imports(admin_client):
    picture, archive = BytesIO(), BytesIO()
    Image.new("RGB", (1440, 720)).save(picture, "PNG")
    with ZipFile(archive, "w") as zipped:
        zipped.writestr("photos/007.png", picture.getvalue())
        zipped.writestr("photos/s34.png", "no picture")
    files = {"items": ITEMS.encode(), "interactions": CLICKS.encode(), "images": archive.getvalue()}
    uploads = {role: SimpleUploadedFile(role, content) for role, content in files.items()}
    page = admin_client.post("/console/catalogue/items/", uploads).url
    assert "Red kettle" in admin_client.get(page).text and not Movie.objects.exists()
    changed = admin_client.post(page + "import/", {"preview": "on", "id": "none"}, follow=True)
    assert "holds the ids" in changed.text and not Job.objects.exists()
    admin_client.post(page + "import/", {"noun": "product"})
    run_waiting_jobs()
    summary = admin_client.get("/console/catalogue/").text
    assert "Imported 3 products" in summary and "cf-pearson is absent" in summary
    red, blue, film = Movie.objects.order_by("id")
    served = b"".join(admin_client.get(red.poster_url).streaming_content)
    assert Image.open(BytesIO(served)).size == (720, 360) and not blue.poster_url
    # The clicks are (2, 1) and (1, 0).
    cosine = load_lists(Build.objects.newest("cf-cosine")).of(red.id)
    assert cosine == [(blue.id, pytest.approx(2 / 5**0.5))]
    assert search_movies("神隠") == [film.id]


def test_a_key_keeps_its_number_and_movies_stay_out(db, tmp_path):
    table = tmp_path / "items.csv"
    for text in (ITEMS, "sku,name\nnew,Green kettle\ns34,Blue kettle\n"):
        table.write_text(text, "utf-8")
        call_command("import_catalogue", str(table))
    rows = Movie.objects.order_by("id").values_list("key", "retired")
    assert list(rows) == [("007", True), ("s34", False), ("x", True), ("new", False)]
    for command in ("enrich tmdb", "import_metadata a.csv", f"import_movielens {tmp_path}"):
        with pytest.raises(CommandError, match="only for MovieLens"):
            call_command(*command.split())


def test_an_encoding_holds_for_the_preview_and_the_import(admin_client):
    items = SimpleUploadedFile("items.csv", "id,title\n1,Брат\n".encode("cp1251"))
    page = admin_client.post(
        "/console/catalogue/items/", {"items": items, "encoding": "cp1251"}
    ).url
    preview = admin_client.get(page).text
    assert "Брат" in preview and 'value="cp1251"' in preview
    admin_client.post(page.partition("?")[0] + "import/", {"encoding": "cp1251"})
    run_waiting_jobs()
    assert Movie.objects.get().title == "Брат"
