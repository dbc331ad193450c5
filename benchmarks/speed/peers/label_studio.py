"""Label Studio on its default SQLite, with two workers."""

from pathlib import Path
from random import Random

from benchmarks.speed.bench import Bench, require, timed
from benchmarks.speed.browser import Browser, await_page
from benchmarks.speed.peers.pairs import pair_texts
from benchmarks.speed.visitors import ANSWERS
from tests.installation import Installation

ENVIRONMENT = {
    "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
    # Left alone, it reports to its makers.
    **dict.fromkeys(["LATEST_VERSION_CHECK", "COLLECT_ANALYTICS"], "false"),
    **dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], ""),
}
CHOICES = "".join(f'<Choice value="{answer}"/>' for answer in ANSWERS)
LAYOUT = (
    '<View><Text name="pair" value="$text"/>'
    f'<Choices name="answer" toName="pair">{CHOICES}</Choices></View>'
)


class Account(Browser):
    def __init__(self, server: Installation, name: str) -> None:
        super().__init__(server)
        self.get("/user/signup/")
        self.submit("/user/signup/", {"email": f"{name}@example.org", "password": "for-benchmarks"})


class Annotator(Account):
    def __init__(self, server: Installation, project: int, seed: int) -> None:
        super().__init__(server, f"annotator{seed}")
        self.rng, self.project = Random(seed), project
        self.sent: list[tuple[int, str]] = []
        self._load()

    def answer(self) -> None:
        answer = self.rng.choice(ANSWERS)
        choice = {"from_name": "answer", "to_name": "pair", "type": "choices"}
        result = [choice | {"value": {"choices": [answer]}}]
        self.api("POST", f"/api/tasks/{self.task}/annotations/", {"result": result})
        self.sent.append((self.task, answer))
        self._load()

    def _load(self) -> None:
        self.task = self.api("GET", f"/api/projects/{self.project}/next/")["id"]


class LabelStudio:
    def __init__(self, bench: Bench) -> None:
        python = bench.python_with("label-studio")
        [package] = python.parents[1].glob("lib/*/site-packages/label_studio")

        def install(data: Path | None = None) -> Installation:
            server = bench.install(data, **ENVIRONMENT)
            server.environment["LABEL_STUDIO_BASE_DATA_DIR"] = str(server.data)
            server.environment["PYTHONPATH"] = str(package)
            return server

        def migrate(folder: Path) -> None:
            timed(server := install(), "migrate", program=[python, package / "manage.py"])
            server.data.replace(folder)

        self.server = install(bench.cached(f"studies/{python.parents[1].name}", migrate))
        options = ["--bind", f"127.0.0.1:{self.server.port}", "--workers", 2, "--timeout", 300]
        self.server.start(*options, "core.wsgi:application", program=[python, "-m", "gunicorn"])
        await_page(self.server, "/health")
        self.owner = Account(self.server, "owner")
        project = {"title": "More like this?", "label_config": LAYOUT}
        self.project = self.owner.api("POST", "/api/projects/", project)["id"]
        tasks = [{"text": text} for text in pair_texts(bench)]
        self.owner.api("POST", f"/api/projects/{self.project}/import", tasks)

    def join(self, seed: int) -> Annotator:
        return Annotator(self.server, self.project, seed)

    def verify(self, annotators: list[Annotator]) -> None:
        stored = sorted(
            (task["id"], annotation["result"][0]["value"]["choices"][0])
            for task in self.owner.api(
                "GET", f"/api/projects/{self.project}/export?exportType=JSON"
            )
            for annotation in task["annotations"]
        )
        sent = sorted(answer for annotator in annotators for answer in annotator.sent)
        require(stored == sent, "Label Studio's export differs from what it was sent.")
