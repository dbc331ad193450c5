"""What a participant agrees to: the study's own text, and what holds for every study."""

from hashlib import sha256

from labelling.models import Study
from models_catalog.models import catalogue_noun, is_own_catalogue

PLATFORM_ID = (
    "We also keep the id from the site that recruited you, only to credit or pay you once. "
    "It is never published."
)


def terms_of(study: Study) -> str:
    has_id = bool(study.id_parameter)
    withdrawal = f"If you withdraw, we delete {deleted_and_kept(has_id)}"
    facts = [PLATFORM_ID] * has_id + [withdrawal, other_hosts()]
    return "\n\n".join([study.consent_text.strip(), *facts])


def other_hosts() -> str:
    what = "Pictures may" if is_own_catalogue() else "Movie posters and logos"
    return (
        f"A cookie keeps you signed in. {what} load from other websites, which see your IP address."
    )


def version_of(terms: str) -> str:
    return sha256(terms.encode()).hexdigest()[:16]


def deleted_and_kept(has_platform_id: bool) -> str:
    """Ends a sentence about a withdrawal."""
    id = " the id from the site that recruited you," if has_platform_id else ""
    given = "answers and survey" if is_own_catalogue() else "answers, survey, ratings and watchlist"
    return (
        f"your {given}. So that you can be counted and paid, we keep your username,{id} what you "
        f"agreed to, how many {catalogue_noun().plural} you finished, and when you "
        "joined, completed and withdrew. Earlier exports and backups do not change."
    )
