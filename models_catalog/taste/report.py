"""An evaluation as JSON, and as the paper's Tables 3 and 4."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from models_catalog.taste.evaluation import (
    FOLDS,
    MIN_RATINGS,
    Protocol,
    Score,
    Trial,
    UserResult,
    mean_score,
)
from models_catalog.taste.registry import CLIQUES, MODELS
from models_catalog.wording import counted

Column = list[Score | None]


@dataclass(frozen=True)
class Report:
    results: Sequence[UserResult]
    protocol: Protocol
    # How many users the evaluated ones were drawn from; None if they were named.
    eligible: int | None
    simulated: bool

    def as_json(self) -> dict[str, Any]:
        reduced = [result.reduced for result in self.results if result.reduced]
        return {
            "models": _averages(MODELS, [result.whole for result in self.results]),
            "reduced": _averages(CLIQUES, reduced) if reduced else [],
            "method": self.method(),
            "users": [
                {"id": result.user_id, "models": _averages(MODELS, [result.whole])}
                for result in self.results
            ],
        }

    def as_text(self) -> str:
        results = self.results
        whole: dict[str, Column] = {name: [r.whole.score(name) for r in results] for name in MODELS}
        cliques = {name: whole[name] for name in CLIQUES} | {
            f"{name}-reduced": [r.reduced.score(name) if r.reduced else None for r in results]
            for name in CLIQUES
        }
        del whole["clique"]
        parts = [
            self.method(),
            "Table 3. Correlation of the cliques' predictions with actual ratings",
            self._table(cliques),
            "Reduced: only the movies for which all seven features are known.",
            "Table 4. Correlation of predicted with actual ratings",
            self._table(whole),
        ]
        return "\n\n".join(parts)

    def method(self) -> str:
        who, known = counted(len(self.results), "user"), self.protocol.known
        if self.eligible == len(self.results):
            who = f"All {who} with {MIN_RATINGS} ratings or more"
        elif self.eligible:
            who = f"A sample of {who} of the {self.eligible:,} with {MIN_RATINGS} ratings or more"
        how = (
            f"{FOLDS} draws of {known} known ratings" if known else f"{FOLDS}-fold cross-validation"
        )
        caveat = " The ratings are simulated." if self.simulated else ""
        return f"{who}; {how}; seed {self.protocol.seed}.{caveat}"

    def _table(self, columns: dict[str, Column]) -> str:
        names = [name.replace("multi", "multi-").partition("-") for name in columns]
        present = [[score for score in column if score] for column in columns.values()]
        means = [mean_score(scores) if scores else None for scores in present]
        rows = [
            ["", "", *(first if rest else "" for first, _, rest in names)],
            ["user", "ratings", *(rest or first for first, _, rest in names)],
            *(
                [str(result.user_id), str(len(result.whole.stars)), *_cells(scores, "correlation")]
                for result, *scores in zip(self.results, *columns.values(), strict=True)
            ),
            ["average", "", *_cells(means, "correlation")],
            ["RMSE", "", *_cells(means, "rmse")],
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def _averages(names: Iterable[str], trials: Sequence[Trial]) -> list[dict[str, Any]]:
    return [
        {"name": name, **mean_score([trial.score(name) for trial in trials])._asdict()}
        for name in names
    ]


def _cells(scores: Iterable[Score | None], measure: str) -> list[str]:
    return [f"{getattr(score, measure):.3f}" if score else "n/a" for score in scores]
