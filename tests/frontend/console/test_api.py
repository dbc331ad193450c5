import re

from django.core.management import call_command
from django.test import Client

from labelling.models import Token
from tests.factories import make_study


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client, study):
    make_study("someone-elses")
    page = client.post("/console/account/tokens/", {"name": "Notebook"}).text
    secret = re.search(r"simlab_\w+", page)[0]
    assert secret not in client.get("/console/account/").text + str(Token.objects.values().get())
    for scheme in ("Token", "Bearer"):
        script = Client(enforce_csrf_checks=True, headers={"Authorization": f"{scheme} {secret}"})
        assert [found["slug"] for found in script.get("/api/studies/").json()] == ["pilot"]
    client.post(f"/console/account/tokens/{Token.objects.get().id}/revoke/")
    reply = script.get("/api/studies/")
    assert (reply.status_code, reply.json()["code"]) == (401, "authentication_failed")


def test_a_study_can_be_created_and_opened_through_the_api(client, study):
    as_json = {"content_type": "application/json"}
    made = client.post("/api/studies/", {"slug": "new", "models": ["beta"]}, **as_json).json()
    assert (made["status"], made["models"]) == ("draft", ["beta"])
    for status, expected in [("paused", 409), ("open", 200), ("open", 200)]:
        reply = client.put("/api/studies/new/status/", {"status": status}, **as_json)
        assert reply.status_code == expected


def test_the_schema_is_valid_and_gives_errors_and_both_authentications(client, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    schema = client.get("/api/schema/?format=json").json()
    assert set(schema["components"]["securitySchemes"]) == {"cookieAuth", "tokenAuth"}
    assert set(schema["components"]["schemas"]["Error"]["properties"]) == {"detail", "code"}
    assert all("4XX" in op["responses"] for ops in schema["paths"].values() for op in ops.values())


def test_an_unknown_field_is_refused_by_name_but_a_fetched_study_can_be_sent_back(client, study):
    fetched = client.get("/api/studies/pilot/").json() | {"slug": "copy"}
    reply = client.post("/api/studies/", fetched | {"task_qouta": 5, "x": 1}, "application/json")
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid")
    assert re.findall(r"'(\w+)'", reply.json()["detail"]) == ["task_qouta", "task_quota", "x"]
    assert client.post("/api/studies/", fetched, "application/json").json()["status"] == "draft"
