from labelling.models import Study
from tests.factories import make_study
from tests.frontend.console.test_studies import save
from tests.players import joined

NEW = "/console/new-study/"


def design(slug):
    fields = "goal", "challenger", "margin", "depth", "choice", "among"
    return Study.objects.values_list(*fields).get(slug=slug)


def as_shown(client, url):
    """What a browser would send of the design, were nothing touched."""
    form = client.get(url).context["form"]
    names = "goal", "challenger", "margin", "depth", "choice", "among"
    return {name: form[name].value() or "" for name in names}


def test_the_design_follows_from_the_question(client, study):
    save(client, NEW, study.builds, slug="paper", **as_shown(client, NEW))
    assert design("paper") == ("rank", "", None, None, "free", None)
    save(client, NEW, study.builds, slug="best", goal="best", challenger="beta", margin=2)
    assert design("best") == ("best", "", None, None, "offered", 1000)
    fields = {"goal": "challenger", "margin": 2, "depth": 4, "choice": "assigned", "among": "All"}
    assert "Choose the model to test" in save(client, NEW, study.builds, slug="duel", **fields)
    save(client, NEW, study.builds[:1], slug="duel", challenger="beta", **fields)
    assert design("duel") == ("rank", "beta", 2, 4, "assigned", None)
    assert Study.objects.get(slug="duel").model_names == ["alpha", "beta"]
    assert "or the word all" in save(client, NEW, study.builds, slug="x", goal="best", among="-3")


def test_a_follow_up_keeps_the_design_unless_it_asks_something_else(client, experimenter):
    first = make_study(owner=experimenter, challenger="beta", margin=3, depth=5)
    url = f"{NEW}?like=pilot"
    save(client, url, first.builds, slug="again", **as_shown(client, url))
    assert design("again") == design("pilot") == ("rank", "beta", 3, 5, "offered", 1000)
    save(client, url, first.builds, slug="other", **as_shown(client, url) | {"goal": "rank"})
    assert design("other") == ("rank", "", None, 5, "free", None)


def test_the_design_is_fixed_with_the_plan(client, experimenter):
    study = make_study(owner=experimenter, challenger="beta", margin=3, among=None)
    url, before = "/console/studies/pilot/settings/", design("pilot")
    stale = as_shown(client, url)
    joined(study)
    assert "the margin" in save(client, url, study.builds, **stale | {"margin": 9})
    assert "Saved." in client.post(url, {"title": "Renamed"}, follow=True).text
    assert design("pilot") == before
