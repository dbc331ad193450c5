import pytest
from django.contrib.auth.models import User
from django.test import Client

from labelling.access.experimenters import change_rights
from labelling.access.tokens import create_token
from models_catalog.errors import InputError

PAGE, PASSWORD = "/console/experimenters/", "a long passphrase"


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [("Experimenter", PASSWORD, "already exists"), ("new", "password", "too common")],
)
def test_a_taken_name_or_a_weak_password_is_refused(
    admin_client, experimenter, name, password, cause
):
    form = {"username": name, "password1": password, "password2": password}
    assert cause in admin_client.post(PAGE + "add/", form, follow=True).text
    assert User.objects.count() == 2


def test_deactivating_shuts_out_sessions_and_tokens_until_undone(
    admin_client, client, experimenter
):
    script = Client(headers={"Authorization": f"Token {create_token(experimenter, 't')}"})
    for change, statuses in [("deactivate", (302, 401))] * 2 + [("activate", (200, 200))]:
        admin_client.post(f"{PAGE}{experimenter.id}/rights/", {"change": change})
        replies = client.get("/console/"), script.get("/api/studies/")
        assert tuple(reply.status_code for reply in replies) == statuses


def test_one_admin_always_remains(admin_client, admin_user, experimenter):
    for change in ("deactivate", "demote"):
        admin_client.post(f"{PAGE}{admin_user.id}/rights/", {"change": change})
    admin_client.post(f"{PAGE}{experimenter.id}/rights/", {"change": "promote"})
    other = User.objects.get(id=experimenter.id, is_superuser=True)
    change_rights(admin_user, other, is_active=False)
    with pytest.raises(InputError, match="no longer an admin"):
        change_rights(other, admin_user, is_active=False)
    assert User.objects.get(is_active=True, is_superuser=True) == admin_user


def test_a_new_password_ends_the_old_sessions(admin_client, client, experimenter):
    form = {"experimenter": experimenter.id, "new_password1": PASSWORD, "new_password2": PASSWORD}
    admin_client.post(PAGE + "password/", form)
    assert client.get("/console/").status_code == 302
    assert client.login(username="experimenter", password=PASSWORD)


def test_a_study_goes_to_its_new_owner_alone(admin_client, admin_user, client, study):
    for owner, status in [(admin_user.id, 404), (study.owner.id, 200), ("", 404)]:
        admin_client.post(PAGE + "hand-over/", {"study": "pilot", "owner": owner})
        assert client.get("/console/studies/pilot/").status_code == status


def test_the_old_address_leads_here(admin_client):
    assert admin_client.get("/admin/auth/user/").url == PAGE
