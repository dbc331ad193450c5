"""The form that creates and edits a study."""

from collections.abc import Sequence
from string import Template
from typing import Any

from django import forms
from django.contrib.auth.models import User

from labelling.access.ownership import builds_among, builds_for
from labelling.analysis.plan import ASSIGNED, BEST, CHALLENGER, DESIGN, FREE, OFFERED, RANK
from labelling.models import Platform, Study
from labelling.studies.creating import AMONG, draft
from labelling.studies.movie_set import read_movie_set, write_movie_set
from labelling.studies.plan import PLAN
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, catalogue_noun
from models_catalog.similarity.lists import TOP

QUESTIONS = {
    RANK: ("Compare all", "The paper's study: every model gets the same attention."),
    BEST: ("Find the best", "Spends little on beaten models, and stops once one wins."),
    CHALLENGER: ("Test a challenger", "One model against the others. Stops once that is settled."),
}
CHOICES = {
    "": "As suits the question",
    FREE: "Free: shelves and search",
    OFFERED: "Offered: a few to pick from",
    ASSIGNED: "Assigned: one at a time",
}

# Each of the study's own fields, with its label and its help. `_speak_of_items` fills them in.
WORDING = {
    "slug": (
        "Name in links",
        "Letters, digits and hyphens, such as spring-pilot. It cannot change.",
    ),
    "title": ("Title", "What participants see."),
    "margin": ("Margin in points", "Optional. A challenger that trails by less is no worse."),
    "depth": ("Depth", f"Cuts every list to this many, up to {TOP}. Empty cuts to the shortest."),
    "assist": (
        "Assistant",
        "Optional. A machine judge, model or earlier study whose predictions sharpen the result.",
    ),
    "task_quota": ("Tasks per participant", "A task is one chosen $noun and its candidates."),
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
    "full_details": ("Fuller $noun details", "Cards show the whole $details."),
    "attention_cards": (
        "Attention cards",
        "One card a task names the answer to give. Never scored.",
    ),
}


class StudyForm(forms.ModelForm):
    goal = forms.ChoiceField(
        label="Question", choices=[(goal, name) for goal, (name, _) in QUESTIONS.items()]
    )
    challenger = forms.ChoiceField(
        label="Challenger", required=False, help_text="It joins the models that are ticked below."
    )
    choice = forms.ChoiceField(
        label="Choice of $noun",
        choices=CHOICES,
        required=False,
        help_text="Left to the question, it is free when comparing all, and otherwise offered.",
    )
    among = forms.RegexField(
        r"(?i)^(all|[1-9][0-9]{0,7})$",
        label="Population",
        required=False,
        strip=True,
        help_text=f"How many of the $foremost $nouns, or “all”. Empty is {AMONG:,} where the "
        "study picks them from the catalogue, and otherwise all.",
    )
    builds = forms.TypedMultipleChoiceField(
        label="Models",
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
        label="Fixed set of $nouns",
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 5, "placeholder": "Toy Story (1995)\nHeat\nid 260, 296"}),
        help_text="One title a line, or $ids. Empty offers the whole catalogue.",
    )

    class Meta:
        model = Study
        fields = [*WORDING, "goal", "challenger", "choice", "among"]
        labels = {name: label for name, (label, _) in WORDING.items()}
        help_texts = {name: text for name, (_, text) in WORDING.items()}

    def __init__(self, *args: Any, user: User, models: Sequence[str] = (), **kwargs: Any) -> None:
        """`models` are the names to tick for a new study."""
        super().__init__(*args, **kwargs)
        self._speak_of_items()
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
        self.initial.update(_design_as_typed(study))
        builds, challenger = self.fields["builds"], self.fields["challenger"]
        assert isinstance(builds, forms.ChoiceField) and isinstance(challenger, forms.ChoiceField)
        names = {build.name: build.name for build in self.offered.values()}
        challenger.choices = {"": "Choose a model"} | names
        builds.choices = [(id, build.name) for id, build in self.offered.items()]
        for name in planned:
            self.fields[name].disabled = self.locked
        if self.is_bound and "goal" not in self.data:
            # A form that was sent without its question leaves the design as it is.
            for name in DESIGN:
                self.fields[name].disabled = True
        if study.pk:
            self.fields["slug"].disabled = True

    def _speak_of_items(self) -> None:
        noun, own = catalogue_noun(), Catalogue.objects.filter(is_own=True).first()
        words = {
            "noun": noun.singular,
            "nouns": noun.plural,
            "foremost": own.foremost if own else "best-known",
            "ids": "your own ids" if own else "MovieLens ids",
            "details": "text and any categories" if own else "plot, genres and people",
        }
        for field in self.fields.values():
            field.label = Template(str(field.label)).substitute(words)
            field.help_text = Template(str(field.help_text)).substitute(words)
        among = self.fields["among"]
        among.error_messages["invalid"] = f"Give a number of {noun.plural}, or the word all."
        if own:
            self.fields.pop("recommendations", None)
            del self.fields["movies"].widget.attrs["placeholder"]

    @property
    def questions(self) -> list[tuple[str, str, str, bool]]:
        return [(goal, *texts, goal == self["goal"].value()) for goal, texts in QUESTIONS.items()]

    @property
    def model_choices(self) -> list[tuple[Any, bool]]:
        chosen = set(map(str, self["builds"].value() or []))
        return [(build, str(id) in chosen) for id, build in self.offered.items()]

    def clean_builds(self) -> list[Build]:
        return [self.offered[id] for id in self.cleaned_data["builds"]]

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

    def clean(self) -> None:
        """Turns the question, and what was left to follow from it, into the study's settings."""
        super().clean()
        values = self.cleaned_data
        if values.get("goal") == CHALLENGER:
            values["goal"] = RANK
            self._add_challenger()
        else:
            values |= {"challenger": "", "margin": None}
        if among := values.pop("among", ""):
            values["among"] = int(among) if among.isdecimal() else None
        if not values.get("choice"):
            values.pop("choice", None)
        given = {name: values[name] for name in DESIGN if name in values}
        study = draft("", fixed_movies=values.get("movies", []), **given)
        values |= {"choice": study.choice, "among": study.among}

    def _add_challenger(self) -> None:
        name, builds = self.cleaned_data.get("challenger"), self.cleaned_data.get("builds", [])
        if name == "":
            self.add_error("challenger", "Choose the model to test.")
        elif name and name not in [build.name for build in builds]:
            builds.append(
                max((b for b in self.offered.values() if b.name == name), key=lambda b: b.id)
            )

    def choices_made(self) -> dict[str, Any]:
        """Arguments for `create_study` and `change_study`."""
        values = dict(self.cleaned_data)
        values["fixed_movies"] = values.pop("movies")
        return values | {
            name: getattr(self.instance, name) for name in ("platform", "id_parameter")
        }


def _design_as_typed(study: Study) -> dict[str, str]:
    """What follows from the question is left empty, so that it follows another question too."""
    question = {name: getattr(study, name) for name in ("goal", "challenger", "fixed_movies")}
    usual_among = draft("", choice=study.choice, **question).among
    return {
        "goal": CHALLENGER if study.challenger else study.goal,
        "choice": "" if study.choice == draft("", **question).choice else study.choice,
        "among": "" if study.among == usual_among else str(study.among or "all"),
    }
