"""The form that creates and edits a study."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth.models import User

from labelling.access.ownership import builds_among, builds_for
from labelling.models import Platform, Study
from labelling.studies.movie_set import read_movie_set, write_movie_set
from labelling.studies.plan import PLAN
from models_catalog.errors import InputError

# Each of the study's own fields, with its label and its help.
WORDING = {
    "slug": (
        "Name in links",
        "Letters, digits and hyphens, such as spring-pilot. It cannot change.",
    ),
    "title": ("Title", "What participants see."),
    "task_quota": ("Tasks per participant", "A task is one chosen movie and its candidates."),
    "minutes": ("Time block in minutes", "With a quota too, whichever ends first counts."),
    "target_participants": (
        "Planned participants",
        "The verdict is final when that many are done. A size set beforehand finds smaller gaps.",
    ),
    "answer_goal": ("Shared goal in answers", "Everyone sees the progress towards it."),
    "platform": ("Platform", "The site that sends participants, each with an id."),
    "id_parameter": ("Id parameter", "Its name in the link. Prolific and SONA need none here."),
    "completion": ("Completion URL or code", "In a URL, {id} or SONA's XXXX becomes their id."),
    "consent_text": ("Consent text", "Participants agree to this first."),
    "screening": ("Screening", "Tasks done faster than anyone can read are set aside."),
    "attention_limit": ("Attention limit", "Whoever fails this many attention cards is set aside."),
    "survey_statements": ("Survey statements", "One a line, each rated on five points."),
    "survey_question": ("Free-text question", "Leave both survey fields empty for no survey."),
    "listed": ("List on the home page", "Anyone who finds the site can then join."),
    "rewards": ("Game rewards", "Points, streaks, the leaderboard and how the crowd answered."),
    "recommendations": ("Personal recommendations", "Participants get movie picks of their own."),
    "full_details": ("Fuller movie details", "Cards show the whole plot, genres and people."),
    "attention_cards": (
        "Attention cards",
        "One card a task names the answer to give. Never scored.",
    ),
}


class StudyForm(forms.ModelForm):
    builds = forms.TypedMultipleChoiceField(
        coerce=int,
        error_messages={
            "required": "Choose at least one model.",
            "invalid_choice": "A ticked model has since been replaced or removed. Choose again.",
        },
    )
    platform = forms.ChoiceField(
        label=WORDING["platform"][0],
        help_text=WORDING["platform"][1],
        choices=[("", "None: an open link"), *Platform.choices],
        required=False,
    )
    movies = forms.CharField(
        label="Fixed set of movies",
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 5, "placeholder": "Toy Story (1995)\nHeat\nid 260, 296"}),
        help_text="One title a line, or MovieLens ids. Empty offers the whole catalogue.",
    )

    class Meta:
        model = Study
        fields = list(WORDING)
        labels = {name: label for name, (label, _) in WORDING.items()}
        help_texts = {name: text for name, (_, text) in WORDING.items()}

    def __init__(self, *args: Any, user: User, models: Sequence[str] = (), **kwargs: Any) -> None:
        """`models` are the names to tick for a new study."""
        super().__init__(*args, **kwargs)
        study = self.instance
        pinned = study.builds if study.pk else []
        self.frozen = bool(study.plan_fixed_at or study.concluded_at)
        planned = ["builds", "movies", *(name for name in PLAN if name in self.fields)]
        # A page opened before the plan was fixed still sends it, and any change must be refused.
        self.locked = self.frozen and not any(name in self.data for name in planned)
        offered = [] if self.locked else builds_for(user)
        # A page opened before a rebuild sends the builds that it showed.
        ticked = builds_among(user, self["builds"].data or [])
        self.offered = {build.id: build for build in [*pinned, *offered, *ticked]}
        self.movie_notes: list[str] = []
        chosen = pinned or [build for build in offered if build.name in models]
        self.initial["builds"] = [build.id for build in chosen]
        self.initial["movies"] = write_movie_set(study.fixed_movies)
        builds = self.fields["builds"]
        assert isinstance(builds, forms.ChoiceField)
        builds.choices = [(id, build.name) for id, build in self.offered.items()]
        for name in planned:
            self.fields[name].disabled = self.locked
        self.fields["slug"].disabled = bool(study.pk)

    @property
    def model_choices(self) -> list[tuple[Any, bool]]:
        chosen = set(map(str, self["builds"].value() or []))
        return [(build, str(id) in chosen) for id, build in self.offered.items()]

    def clean_movies(self) -> list[int]:
        if self.locked:
            return list(self.instance.fixed_movies)
        try:
            ids, self.movie_notes = read_movie_set(self.cleaned_data["movies"])
        except InputError as error:
            raise forms.ValidationError(str(error).splitlines()) from error
        return ids

    def clean_id_parameter(self) -> str:
        """Another platform does not inherit the last one's parameter."""
        switched = "platform" in self.data and "platform" in self.changed_data
        kept = (
            "id_parameter" not in self.changed_data and self.data.get("platform") != Platform.OTHER
        )
        return "" if switched and kept else str(self.cleaned_data["id_parameter"])

    def choices_made(self) -> dict[str, Any]:
        """Arguments for `create_study` and `change_study`."""
        values = dict(self.cleaned_data)
        values["builds"] = [self.offered[id] for id in values["builds"]]
        values["fixed_movies"] = values.pop("movies")
        return values | {
            name: getattr(self.instance, name) for name in ("platform", "id_parameter")
        }
