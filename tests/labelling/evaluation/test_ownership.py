import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from labelling.access.ownership import builds_for
from labelling.models import Study
from models_catalog.jobs.running import run_waiting_jobs
from models_catalog.models import Build
from models_catalog.similarity.builds import load_lists, overlaps
from tests import factories
from tests.labelling.evaluation.world import answer_all, judged_pairs, without_encoder


def create_through_api(client, slug, model):
    return client.post("/api/studies/", {"slug": slug, "models": [model]}, "application/json")


def test_an_admins_training_leaves_the_experimenter_their_own_model(
    transactional_db, world, experimenter, client, admin_client, admin_user, tmp_path
):
    without_encoder(tmp_path)
    answer_all(factories.make_study(owner=experimenter), judged_pairs())
    client.force_login(experimenter)
    for trainer in (client, admin_client):
        trainer.post("/console/studies/pilot/evaluation/start/", {"work": "train"})
        run_waiting_jobs()
    own, admins = Build.objects.filter(name="learned-on-pilot").order_by("id")
    assert (own.owner, admins.owner) == (experimenter, admin_user)
    for person, build, other in [(client, own, admins), (admin_client, admins, own)]:
        assert f"Trained by {build.owner}" in person.get("/console/models/").text
        form = person.get("/console/new-study/").text
        assert f'name="builds" value="{build.id}"' in form
        assert f'name="builds" value="{other.id}"' not in form
        assert create_through_api(person, f"by-{build.owner}", build.name).status_code == 201
        assert Study.objects.named(f"by-{build.owner}").builds == [build]


def test_someone_elses_private_model_looks_like_none(study, client, experimenter, admin_user):
    client.force_login(experimenter)
    while_absent = create_through_api(client, "next", "secret")
    factories.make_random_build("secret", 3, owner=admin_user, private=True)
    reply = create_through_api(client, "next", "secret")
    assert (reply.status_code, reply.json()) == (400, while_absent.json())
    assert list(overlaps("alpha", load_lists(study.builds[0]))) == ["beta", "gamma"]


def test_a_model_stays_private_once_its_owner_is_deleted(study, experimenter, admin_user):
    build = factories.make_random_build("secret", 3, owner=experimenter, private=True)
    experimenter.delete()
    assert build in builds_for(admin_user)
    assert builds_for(AnonymousUser()) == study.builds


@pytest.fixture
def migrate(transactional_db):
    def to(*targets):
        executor = MigrationExecutor(connection)
        executor.migrate(targets or executor.loader.graph.leaf_nodes())
        return executor.loader.project_state(list(targets) or None).apps

    yield to
    to()


def test_owners_and_privacy_survive_migrating_back_and_forth(migrate, experimenter):
    builds = [
        ("learned", None, True),
        ("learned-on-pilot", experimenter.id, True),
        ("learnedness", experimenter.id, False),
        ("tfidf", None, False),
    ]
    for name, owner_id, private in builds:
        Build.objects.create(name=name, coverage=0, owner_id=owner_id, private=private)
    released = migrate(("labelling", "0001_initial"), ("models_catalog", "0001_initial"))
    assert released.get_model("labelling", "Upload").objects.count() == 2
    migrate()
    assert list(Build.objects.order_by("id").values_list("name", "owner", "private")) == builds
