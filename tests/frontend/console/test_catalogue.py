from datetime import timedelta

from django.utils import timezone

from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Build
from tests.factories import make_random_build

PAGE = "/console/catalogue/"


def test_overdue_tmdb_data_is_flagged_and_purged_only_on_confirmation(admin_client, study):
    make_random_build("tmdb", 9, from_tmdb=True)
    Build.objects.update(created_at=timezone.now() - timedelta(days=200))
    assert "which ended on" in admin_client.get(PAGE).text
    for form, kept in [({}, True), ({"confirmation": "on"}, False)]:
        admin_client.post(PAGE + "purge/", form)
        run_waiting_jobs()
        assert ("oldest data" in admin_client.get(PAGE).text) == kept


def test_enriching_a_catalogue_without_ids_fails_with_its_cause(admin_client, study):
    admin_client.post(PAGE + "enrich/", {"source": "tmdb"})
    run_waiting_jobs()
    page = admin_client.get(PAGE).text
    assert "has no ids to ask TMDb about" in page and "Retry" in page
