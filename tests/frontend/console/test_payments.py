import pytest

from labelling.models import Study, Task
from tests.frontend.console.test_studies import PAGE, save
from tests.players import change, joined

SONA = "https://school.sona-systems.com/webstudy_credit.aspx?experiment_id=1&survey_code="


def create(client, **given):
    body = {"slug": "new", "models": ["alpha", "beta"], **given}
    return client.post("/api/studies/", body, content_type="application/json")


@pytest.mark.parametrize(
    ("given", "query"),
    [
        ({"platform": "prolific", "completion": "PERSONA1"}, "PROLIFIC_PID={{%PROLIFIC_PID%}}"),
        ({"platform": "sona", "completion": SONA + "XXXX"}, "survey_code=%SURVEY_CODE%"),
        ({"platform": "sona", "id_parameter": "id"}, "id=%SURVEY_CODE%"),
        ({"id_parameter": "workerId"}, "workerId="),
    ],
)
def test_the_link_follows_the_platform(client, study, given, query):
    assert create(client, **given).status_code == 201
    assert f'/s/new/?{query}"' in client.get("/console/studies/new/").text


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"platform": "sona", "completion": SONA}, "credit nobody"),
        ({"platform": "sona", "completion": "https://example.org/credit"}, "credit nobody"),
        ({"id_parameter": "id", "completion": SONA + "12345"}, "credit nobody"),
        ({"platform": "sona", "completion": SONA[8:] + "XXXX"}, "credit nobody"),
        ({"completion": SONA + "XXXX"}, "choose the platform"),
        ({"platform": "other"}, "Name the parameter"),
        ({"task_quota": 3, "fixed_movies": [1, 2]}, "only 2 can be played"),
    ],
)
def test_a_study_that_could_pay_nobody_is_refused(client, study, given, message):
    assert message in create(client, **given).json()["detail"]
    assert Study.objects.count() == 1


def test_settings_switch_the_platform_and_check_the_quota(client, study):
    def stored(**fields):
        save(client, PAGE + "settings/", study.builds, **fields)
        return Study.objects.values_list("platform", "id_parameter", "task_quota").get()

    on_sona = ("sona", "survey_code", None)
    assert stored(platform="sona", id_parameter="PROLIFIC_PID") == on_sona
    assert stored(task_quota=3, movies="1, 2") == on_sona
    assert stored(platform="", id_parameter="survey_code") == ("", "", None)


def test_neither_a_follow_up_nor_a_preview_gives_out_the_code(client, study):
    change(study, completion="C0DE42")
    page = client.get("/console/new-study/?like=pilot").text
    assert "C0DE42" not in page and "is not copied" in page
    client.post(PAGE + "preview/")
    player = joined(study.previews.get())
    assert f'href="{PAGE}"' in player.page("practice/").text
    player.play(1)
    player.submit("survey/")
    page = player.page("done/").text
    assert "C0DE42" not in page and "Back to the console" in page


def test_prolifics_lists_hold_each_person_who_did_the_work_once(client, study):
    change(study, task_quota=2, screening=True)
    for id, movies in [("AA1", [1, 2]), ("aa1", [1, 2]), ("half", [1]), ("fast", [1, 2])]:
        player = joined(study, platform_id=id)
        for movie in movies:
            player.play(movie)
    careful = Task.objects.exclude(participant__platform_id="fast")
    careful.update(started_at=study.created_at.replace(year=2020))
    Task.objects.filter(participant__platform_id="fast").update(
        started_at=study.created_at.replace(year=2100)
    )

    def download(name, **form):
        return client.post(f"{PAGE}payments/{name}/", form, follow=True).text

    assert download("approvals") == "aa1\n"
    assert download("approvals", despite_doubt="on") == "aa1\nfast\n"
    assert download("bonuses", bonus="0.5") == "aa1,0.50\n"
    assert download("bonuses", bonus="0.35", per="task") == "aa1,0.70\n"
    assert "Bonus: Ensure" in download("bonuses", bonus="-1")
    rows = client.get(PAGE + "payments/").context["page"]
    assert [row.tasks_set_aside for row in rows] == [0, 0, 2]
