import pytest
from django.core.management import CommandError, call_command

from labelling.access.ownership import builds_for
from labelling.models import Study
from models_catalog.models import Build
from tests import factories


@pytest.fixture(autouse=True)
def builds(db):
    factories.make_movies()
    factories.make_random_build("cf-cosine", 1)
    factories.make_build("tfidf", {movie: range(30, 40) for movie in range(1, 11)})


def test_it_opens_a_study_and_names_what_limits_it_and_what_is_missing(capsys):
    call_command("create_study", "first")
    printed = capsys.readouterr().out
    assert "10 of 60 movies are playable. tfidf limits" in printed
    assert "tmdb is left out" in printed
    assert "TMDB_TOKEN" in printed
    assert Study.objects.get().status == "open"


def test_a_rebuild_does_not_change_a_study():
    call_command("create_study", "first", models="cf-cosine")
    before = Study.objects.get().pools.of(1)
    factories.make_random_build("cf-cosine", 2)
    call_command("create_study", "second", models="cf-cosine")
    assert Study.objects.named("first").pools.of(1) == before
    assert Study.objects.named("second").pools.of(1) != before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["first"], "already exists"),
        (["not a slug"], "letters, numbers"),
        (["x", "--models", "tmdb,tfidf"], "no model named 'tmdb'"),
        (["x", "--models", "tfidf,tfidf"], "once"),
        (["x", "--models", "tfidf,apart"], "0 of 60 movies"),
        (["x", "--tasks", "0"], "task_quota"),
    ],
)
def test_bad_input_names_the_cause_and_creates_nothing(arguments, cause):
    factories.make_build("apart", {50: range(1, 9)})
    call_command("create_study", "first")
    with pytest.raises(CommandError, match=cause):
        call_command("create_study", *arguments)
    assert Study.objects.count() == 1


def test_a_follow_up_takes_on_settings_and_models_but_no_answers(experimenter):
    settings = {"title": "Pilot", "fixed_movies": [1, 2, 3, 4], "rewards": False, "task_quota": 4}
    earlier = factories.make_study(
        models=["alpha"], owner=experimenter, status="closed", **settings
    )
    factories.make_answers(earlier, "someone", 1, {2: "similar"})
    call_command("create_study", "next", like="pilot", add="tfidf", participants=30)
    study = Study.objects.named("next")
    assert {name: getattr(study, name) for name in settings} == settings
    assert (study.owner, study.status, study.target_participants) == (experimenter, "open", 30)
    assert [build.name for build in study.builds] == ["alpha", "tfidf"]
    assert not study.participants.exists()


def test_a_trained_model_is_offered_only_to_its_owner_and_admins(experimenter, admin_user):
    build = factories.make_random_build("learned-on-secret", 3, private=True)
    assert (build in builds_for(admin_user), build in builds_for(experimenter)) == (True, False)
    Build.objects.update(owner=experimenter)
    assert build in builds_for(experimenter)


def test_new_tmdb_lists_replace_the_old_unless_a_study_holds_them(data_dir):
    held = factories.make_random_build("tmdb", 1, from_tmdb=True)
    call_command("create_study", "first")
    unused, newest = (factories.make_random_build("tmdb", n, from_tmdb=True) for n in (2, 3))
    assert set(Build.objects.filter(name="tmdb")) == {held, newest}
    assert [(data_dir / build.file).exists() for build in (held, unused)] == [True, False]
