"""What a participant agrees to: the study's own text, and what holds for every study."""

from hashlib import sha256

from labelling.models import Study

PLATFORM_ID = (
    "We also keep the id from the site that recruited you, only to credit or pay you once. "
    "It is never published."
)
OTHER_HOSTS = (
    "A cookie keeps you signed in. Movie posters and logos load from other websites, which see "
    "your IP address."
)


def terms_of(study: Study) -> str:
    has_id = bool(study.id_parameter)
    withdrawal = f"If you withdraw, we delete {deleted_and_kept(has_id)}"
    facts = [PLATFORM_ID] * has_id + [withdrawal, OTHER_HOSTS]
    return "\n\n".join([study.consent_text.strip(), *facts])


def version_of(terms: str) -> str:
    return sha256(terms.encode()).hexdigest()[:16]


def deleted_and_kept(has_platform_id: bool) -> str:
    """Ends a sentence about a withdrawal."""
    id = " the id from the site that recruited you," if has_platform_id else ""
    return (
        "your answers, survey, ratings and watchlist. So that you can be counted and paid, we "
        f"keep your username,{id} what you agreed to, how many movies you finished, and when you "
        "joined, completed and withdrew. Earlier exports and backups do not change."
    )
