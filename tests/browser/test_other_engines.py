import pytest

from labelling.models import Label, Task
from models_catalog.models import Movie
from tests.browser.engines import firefox, until, webkit

# A card ignores the pointer while it is dealt.
READY = """
    const target = document.querySelector(arguments[0]);
    return Boolean(target?.offsetWidth) && document.readyState === "complete"
        && !document.getAnimations().some((animation) => animation.playState === "running");
"""


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_joining_and_one_task_by_mouse_and_keyboard(engine, live_server, study, tmp_path):
    Movie.objects.update(plot="A plot that goes on. " * 30)
    with engine(tmp_path) as send:

        def wait_for(selector):
            until(lambda: send("ExecuteScript", script=READY, args=[selector]))

        def click(selector):
            wait_for(selector)
            [id] = send("FindElement", using="css selector", value=selector).values()
            # A driver refuses to click what cannot take the click yet.
            until(lambda: send("ElementClick", id=id) is None)

        def press(keys):
            strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
            send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

        send("Navigate", url=live_server.url + study.get_absolute_url())
        click("#consent button")
        click("#credentials a.primary")
        click("#trained button")
        click("[data-shelf=popular] a")
        click(".card .read-more")
        click("#reading button")
        click("[data-answer=not_similar]")
        press("ku" + "s" * 19)
        click("#finish")
        wait_for(".recap-head")
    answers = sorted(Label.objects.values_list("answer", flat=True))
    assert answers == ["not_similar"] + ["similar"] * 19
    assert Task.objects.get().finished
