"""Pronounceable random usernames and passwords."""

import hashlib
import re
import secrets

# These consonants sound alike in most languages and spell no slurs.
SYLLABLES = [consonant + vowel for consonant in "bdfjlmnrsv" for vowel in "aeiou"]


def _words(*lengths: int) -> str:
    return "-".join("".join(secrets.choice(SYLLABLES) for _ in range(n)) for n in lengths)


def new_username() -> str:
    return _words(3, 2)


def new_password() -> str:
    """Fifteen syllables of fifty: 84 bits, too many to guess even against a fast hash."""
    return _words(3, 3, 3, 3, 3)


def hash_password(password: str, salt: str = "") -> str:
    salt = salt or secrets.token_hex(12)
    # Case, spaces and hyphens do not count, since people retype it on phones.
    letters = re.sub(r"[\s-]", "", password.lower())
    return f"{salt}${hashlib.sha256((salt + letters).encode()).hexdigest()}"


def check_password(password: str, stored: str) -> bool:
    return secrets.compare_digest(hash_password(password, stored.partition("$")[0]), stored)
