from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np
from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from labelling.analysis.dealing import Pools
from labelling.analysis.plan import ASSIGNED, BEST, CHALLENGER, FREE, OFFERED, RANK, Plan
from labelling.errors import Conflict
from labelling.models import texts
from labelling.models.platforms import ID_PARAMETERS, Platform, completion_problem, platform_using
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, is_own_catalogue
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.lists import TOP

# Many leave without ending the study. After this long without an answer, they count as done.
GONE_AFTER = timedelta(hours=1)


class Status(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Strata(models.Model):
    """Movie ids by genre and by popularity, as one revision of the catalogue had them."""

    revision = models.UUIDField(unique=True)
    # Lists of [label, ids], since PostgreSQL does not keep the order of an object's keys.
    genres = models.JSONField()
    popularity = models.JSONField()
    # Every id, the most rated first.
    by_ratings = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "strata"

    def __str__(self) -> str:
        return f"strata of {self.revision}"


class StudyQuerySet(models.QuerySet["Study"]):
    def managed_by(self, user: User | AnonymousUser) -> "StudyQuerySet":
        """All studies for an admin, their own for an experimenter, none for anyone else."""
        if not (user.is_active and user.is_staff):
            return self.none()
        studies = self.filter(preview_of=None)
        return studies if user.is_superuser else studies.filter(owner_id=user.pk)

    def named(self, slug: str) -> "Study":
        study = self.filter(slug=slug).first()
        if study is None:
            real = self.filter(preview_of=None)
            known = ", ".join(real.order_by("slug").values_list("slug", flat=True)) or "none yet"
            raise InputError(f"There is no study named {slug!r}. Studies: {known}.")
        return study


def _optional_count(
    most: int = 100_000_000,
) -> "models.PositiveIntegerField[int | None, int | None]":
    bounds = [MinValueValidator(1), MaxValueValidator(most)]
    return models.PositiveIntegerField(null=True, blank=True, validators=bounds)


def can_recommend() -> bool:
    """“Movies for you” rests on MovieLens's stars, and speaks of watching."""
    return not is_own_catalogue()


class Study(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=100, default="More like this?")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.DRAFT)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # When the first person joined, or the first import landed.
    plan_fixed_at = models.DateTimeField(null=True, blank=True)
    concluded_at = models.DateTimeField(null=True, blank=True)
    # When it last stopped being open, or was resumed.
    switched_at = models.DateTimeField(null=True, blank=True)
    # Set on the throwaway copy in which an experimenter tries a study out.
    preview_of = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="previews"
    )
    # Pinned with the builds, so that a later import cannot move the breakdowns.
    strata = models.ForeignKey(
        Strata, models.PROTECT, to_field="revision", null=True, blank=True, related_name="+"
    )
    # Movie ids that participants choose among; empty for the whole catalogue.
    fixed_movies = models.JSONField(default=list, blank=True)

    goal = models.CharField(max_length=4, choices={RANK: RANK, BEST: BEST}, default=RANK)
    # With one, only this model is compared with each of the others.
    challenger = models.SlugField(blank=True, db_index=False)
    # In points. A challenger that trails by less is no worse.
    margin = models.FloatField(null=True, blank=True)
    depth = _optional_count(TOP)
    choice = models.CharField(
        max_length=8, choices={way: way for way in (FREE, OFFERED, ASSIGNED)}, default=FREE
    )
    # The study is about this many of the best-known playable movies, or about all of them.
    among = _optional_count()
    # The machine judge, model or earlier study whose predictions sharpen the estimates.
    assist = models.SlugField(blank=True, db_index=False)
    # Positions of the models on whose differences cards are spent, as of the last look.
    focus = models.JSONField(default=list, blank=True)

    consent_text = models.TextField(max_length=20_000, default=texts.consent)
    # One five-point statement a line.
    survey_statements = models.TextField(
        max_length=5_000, blank=True, default=texts.survey_statements
    )
    survey_question = models.CharField(max_length=300, blank=True, default=texts.SURVEY_QUESTION)

    # The planned size: the study concludes when this many are done.
    target_participants = _optional_count()
    task_quota = _optional_count()
    minutes = _optional_count()
    answer_goal = _optional_count()
    screening = models.BooleanField(default=True)
    attention_limit = _optional_count()

    # Empty for an open link.
    platform = models.CharField(max_length=8, choices=Platform, blank=True)
    # The query parameter that carries the platform's id, and its completion URL or code.
    id_parameter = models.SlugField(blank=True, db_index=False)
    completion = models.CharField(max_length=500, blank=True)
    # Whether the home page links to the study.
    listed = models.BooleanField(default=False)

    rewards = models.BooleanField(default=True)
    recommendations = models.BooleanField(default=can_recommend)
    full_details = models.BooleanField(default=False)
    attention_cards = models.BooleanField(default=False)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    def clean(self) -> None:
        """Of the platform and its id parameter, either one gives the other."""
        self.id_parameter = self.id_parameter or ID_PARAMETERS.get(self.platform, "")
        if self.id_parameter:
            self.platform = self.platform or platform_using(self.id_parameter)
        elif self.platform:
            raise ValidationError({"id_parameter": "Name the parameter that carries the id."})
        if problem := completion_problem(self.platform, self.completion):
            raise ValidationError({"completion": problem})
        if self.recommendations and not can_recommend():
            raise ValidationError(
                {"recommendations": "Your own catalogue has none. Turn them off."}
            )

    @cached_property
    def builds(self) -> list[Build]:
        """The pinned builds, in the order of every card's `ranks`."""
        return [pin.build for pin in self.pins.select_related("build").order_by("position")]

    @property
    def model_names(self) -> list[str]:
        return [build.name for build in self.builds]

    @property
    def pools(self) -> Pools:
        lists = {build.name: load_lists(build) for build in self.builds}
        return Pools(lists, self.population if self.among else self.fixed_movies, self.depth)

    @property
    def population(self) -> list[int]:
        """The movies that the study is about, the best known first."""
        assert self.strata_id is not None
        files, movies = tuple(build.file for build in self.builds), tuple(self.fixed_movies)
        known = _population(tuple(self.builds), files, movies, self.depth, self.strata_id)
        return known[: self.among]

    @property
    def stops_by_itself(self) -> bool:
        return self.goal == BEST or bool(self.challenger)

    @property
    def contenders(self) -> list[int] | None:
        """None where every pair has the same chance."""
        return (self.focus or list(range(len(self.builds)))) if self.stops_by_itself else None

    @property
    def plan(self) -> Plan:
        movies = len(self.fixed_movies) or self.among
        plan: Plan = {
            "goal": CHALLENGER if self.challenger else self.goal,
            "challenger": self.challenger or None,
            "margin": self.margin,
            "depth": self.depth,
            "choice": self.choice,
            "among": self.among,
            "movies": movies if self.purged or not movies else len(self.pools.playable),
            "assist": self.assist or None,
            "participants": self.target_participants,
            "tasks": self.task_quota,
            "screening": self.screening,
            "attention_limit": self.attention_limit,
            "fixed_at": fixed.isoformat(timespec="seconds")
            if (fixed := self.plan_fixed_at)
            else None,
        }
        if own := Catalogue.objects.filter(is_own=True).first():
            plan["catalogue"] = {
                "noun": own.noun,
                "plural": own.plural,
                "has_popularity": own.has_popularity,
            }
        return plan

    @property
    def gone_before(self) -> int:
        """In milliseconds. Only open time counts, or a pause could force the planned look."""
        end = timezone.now()
        if self.switched_at and self.status != Status.OPEN:
            end = self.switched_at
        elif self.switched_at and end - self.switched_at < GONE_AFTER:
            return 0
        return int((end - GONE_AFTER).timestamp() * 1000)

    @contextmanager
    def locked(self) -> Iterator["Study"]:
        """A transaction with the study as it now stands. Answers and other changes wait for it."""
        with transaction.atomic():
            yield Study.objects.select_for_update(no_key=True).get(id=self.id)

    def fix_plan(self) -> None:
        Study.objects.filter(id=self.id, plan_fixed_at=None).update(plan_fixed_at=timezone.now())

    def require_unconcluded(self) -> None:
        if self.concluded_at or self.status == Status.CLOSED:
            state = "closed" if self.status == Status.CLOSED else "full"
            raise Conflict(
                f"This study is {state} and its verdict is final. Start a new study for more.",
                state,
            )

    @property
    def purged(self) -> bool:
        return any(build.purged_at for build in self.builds)

    @property
    def statements(self) -> list[str]:
        return [line.strip() for line in self.survey_statements.splitlines() if line.strip()]


@lru_cache(maxsize=16)
def _population(
    builds: Sequence[Build],
    files: Sequence[str],
    fixed_movies: Sequence[int],
    depth: int | None,
    strata: UUID,
) -> list[int]:
    """`files` only tells apart builds that had the same id."""
    pools = Pools({build.name: load_lists(build) for build in builds}, fixed_movies, depth)
    ids = np.array(Strata.objects.values_list("by_ratings", flat=True).get(revision=strata))
    return list(ids[np.isin(ids, pools.playable)].tolist())


class StudyModel(models.Model):
    """Pins a build to a study, so that a rebuild never changes the study's results."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pins")
    build = models.ForeignKey(Build, models.PROTECT, related_name="+")
    position = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "position"], name="one_build_per_position"),
            models.UniqueConstraint(fields=["study", "build"], name="build_pinned_once"),
        ]

    def __str__(self) -> str:
        return f"{self.build} in {self.study}"
