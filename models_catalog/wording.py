"""Counts in words."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_notes(sentence: str, *notes: tuple[int, str, str]) -> str:
    """Add each (number, noun, template) whose number is not zero: (2, "row", "Skipped {}.")."""
    added = [template.format(counted(number, noun)) for number, noun, template in notes if number]
    return " ".join([sentence, *added])
