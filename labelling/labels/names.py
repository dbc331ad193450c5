"""Who an imported file's participants are, and what an export calls them."""

import polars as pl
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from labelling.labels.answers import without_repeats
from labelling.models import Origin, Participant, Study
from labelling.models.participants import IMPORTED
from models_catalog.tables import Table

# Leaves room for the prefix, twice, in a username.
MAX_NAME = 100


def from_elsewhere(table: Table, study: Study) -> pl.DataFrame:
    """Drop what would count twice or undo a withdrawal, and give the rest their stored names.

    Usernames are random and unique, so one names its account whatever else a file has lost.
    """
    name = pl.col("participant")
    table.refuse(
        name.str.len_chars() > MAX_NAME,
        f"the participant's name is longer than {MAX_NAME} characters.",
    )
    written = set(table.frame["participant"].unique())
    accounts = Participant.objects.filter(origin=Origin.ACCOUNT).exclude(consented_at=None)
    known = set(accounts.values_list("username", flat=True))
    barred = accounts.filter(Q(study=study) | Q(withdrawn_at__isnull=False))
    left_out = set(barred.values_list("username", flat=True))
    hidden = {alias: name for name, alias in aliases(Participant.objects.all()).items()}

    def stored(text: str) -> str | None:
        if (account := account_name(text)) in known:
            return None if account in left_out else IMPORTED + account
        if IMPORTED + account in hidden:
            return hidden[IMPORTED + account]
        # An exported name keeps its one prefix, unless that would merge two people in the file.
        bare = text.removeprefix(IMPORTED)
        return IMPORTED + (text if bare in written else bare)

    renamed = name.replace_strict({text: stored(text) for text in written}, return_dtype=pl.String)
    rows = table.frame.with_columns(renamed).drop_nulls("participant")
    # One account may stand in a file under two spellings.
    return without_repeats(Table(table.name, rows))


def aliases(people: QuerySet[Participant]) -> dict[str, str]:
    """What to publish in place of each name that came from a file, and may be someone's own.

    A copy of an account keeps its random username, by which a withdrawal finds its copies in turn.
    """
    names = set(people.filter(origin=Origin.IMPORTED).values_list("username", flat=True))
    accounts = Participant.objects.filter(origin=Origin.ACCOUNT).exclude(consented_at=None)
    known = set(accounts.values_list("username", flat=True)) if names else set()
    return {
        # Keyed, or a guessed name could be checked against it.
        name: IMPORTED + salted_hmac("alias", name, algorithm="sha256").hexdigest()[:16]
        for name in names
        if name.replace(IMPORTED, "") not in known
    }


def account_name(name: str) -> str:
    """The username that this would be a copy of."""
    return name.lower().rpartition(IMPORTED)[2]
