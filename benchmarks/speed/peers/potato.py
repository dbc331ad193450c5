"""Potato as its own deployments run it: one process, which holds its state, with eight threads."""

import json
import re
import shutil
from random import Random

from benchmarks.speed.bench import Bench, Cost, require, timed
from benchmarks.speed.browser import Browser, await_page
from benchmarks.speed.peers.pairs import pair_texts
from benchmarks.speed.releases import read_rows
from benchmarks.speed.visitors import ANSWERS
from tests.installation import Installation

CONFIG = {
    "annotation_task_name": "More like this?",
    "task_dir": ".",
    "output_annotation_dir": "answers",
    "data_files": ["pairs.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "answer", "description": "Alike?", "labels": ANSWERS}
    ],
}


class Annotator(Browser):
    """Sends the three requests that Potato's page needs, and spares it the dozen others."""

    def __init__(self, server: Installation, seed: int) -> None:
        super().__init__(server)
        self.rng, self.username = Random(seed), f"annotator{seed}"
        self.sent: list[tuple[str, str, str]] = []
        self.submit("/register", {"email": self.username, "pass": "benchmark", "action": "signup"})
        # Without it, moving on draws the next page twice.
        self.headers["X-Potato-Navigation"] = "1"
        self._load()

    def answer(self) -> None:
        answer, item = self.rng.choice(ANSWERS), {"instance_id": self.item}
        annotations = {"annotations": {f"answer:{answer}": answer}, "span_annotations": []}
        self.api("POST", "/updateinstance", item | annotations)
        self.sent.append((self.username, self.item, answer))
        self.api("POST", "/annotate", item | {"action": "next_instance"})
        self._load()

    def _load(self) -> None:
        [self.item] = re.findall(r'id="instance_id"[^>]* value="(\d+)"', self.get("/annotate"))


class Potato:
    def __init__(self, bench: Bench) -> None:
        self.python, self.server = bench.python_with("potato"), bench.install()
        items = ({"id": str(id), "text": text} for id, text in enumerate(pair_texts(bench)))
        (self.server.folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, items)))
        (self.server.folder / "config.yaml").write_text(json.dumps(CONFIG))
        options = ["--bind", f"127.0.0.1:{self.server.port}", "--threads", 8, "--timeout", 300]
        application = "potato.flask_server:create_app('config.yaml')"
        self.server.start(*options, application, program=[self.python, "-m", "gunicorn"])
        await_page(self.server, "/health")

    def join(self, seed: int) -> Annotator:
        return Annotator(self.server, seed)

    def verify(self, annotators: list[Annotator]) -> None:
        sent = sorted(answer for annotator in annotators for answer in annotator.sent)
        require(self._export()[1] == sent, "Potato's export differs from what it was sent.")

    def export_cost(self, answers: int, each: int = 50) -> Cost:
        """One annotator answers, and copies of that annotator's files stand in for the rest."""
        annotator = self.join(0)
        for _ in range(each):
            annotator.answer()
        self.server.kill()
        original = self.server.folder / "answers" / annotator.username
        for name in (f"copy{number}" for number in range(1, answers // each)):
            state = shutil.copytree(original, original.with_name(name)) / "user_state.json"
            state.write_text(state.read_text().replace(annotator.username, name))
        cost, rows = self._export()
        require(len(rows) == answers, f"Potato exported {len(rows)} of {answers} answers.")
        return cost

    def _export(self) -> tuple[Cost, list[tuple[str, str, str]]]:
        options = ["--config", "config.yaml", "--format", "csv", "--output", "export"]
        cost = timed(self.server, *options, program=[self.python, "-m", "potato.export"])
        return cost, sorted(
            (row["user_id"], row["instance_id"], answer)
            for row in read_rows(self.server.folder / "export/annotations.csv")
            for answer in ANSWERS
            if row.get(f"answer.{answer}")
        )
