"""What an import did, in words."""

from dataclasses import dataclass

from models_catalog.catalogue.own.interactions import InteractionsRead
from models_catalog.catalogue.own.mapping import INTERACTION_ROLES, ITEM_ROLES, SEVERAL
from models_catalog.catalogue.own.options import Files, Options
from models_catalog.catalogue.own.pictures import Missed
from models_catalog.models import Catalogue, Interactions, Movie
from models_catalog.wording import counted, with_notes


@dataclass(frozen=True)
class Imported:
    catalogue: Catalogue
    files: Files
    # With the columns that were found.
    options: Options
    items: list[Movie]
    duplicates: int
    retired: int
    retitled: list[Movie]
    interactions: InteractionsRead
    missed: Missed

    def __str__(self) -> str:
        lines = [self._items(), f"Columns: {self._columns(ITEM_ROLES)}.", self._images()]
        if self.catalogue.interactions:
            lines.append(self._interactions())
        elif not self.options.popularity:
            lines.append("With no interactions or popularity column, all count as equally known.")
        return "\n".join(lines)

    def _items(self) -> str:
        text = with_notes(
            f"Imported {self._counted(len(self.items))}.",
            (self.duplicates, "duplicate row", "Skipped {}."),
        )
        if self.retired:
            text += (
                f" Retired {self._counted(self.retired)} that the table no longer has: "
                "studies keep them, and new builds leave them out."
            )
        if self.retitled:
            first = self.retitled[0]
            text += (
                f" {counted(len(self.retitled), 'title')} changed altogether, in earlier studies "
                f"too: {first.key} is now “{first.title}”."
            )
        return text

    def _images(self) -> str:
        pictured = sum(bool(item.poster_url) for item in self.items)
        text = f"Images: {pictured:,} of {self._counted(len(self.items))}."
        if absent := self.missed.absent:
            text += (
                f" Found no file or web address for {len(absent):,}, such as {absent[0][:80]!r}."
            )
        if unreadable := self.missed.unreadable:
            text += (
                f" Left out {counted(len(unreadable), 'file')} as damaged, too large or no "
                f"picture, such as {unreadable[0][:80]!r}."
            )
        return text

    def _interactions(self) -> str:
        catalogue, read = self.catalogue, self.interactions
        are_ratings = catalogue.interactions == Interactions.RATINGS
        source = self._columns(INTERACTION_ROLES) if self.files.interactions else "kept from before"
        return with_notes(
            f"Interactions: {catalogue.interactions} for {counted(catalogue.rating_count, 'pair')} "
            f"of user and {catalogue.noun}, by {counted(catalogue.user_count, 'user')} ({source}).",
            (read.unknown, "row", "Skipped {} whose id is not among the items."),
            (read.repeats, "repeat", "Of {}, the last stands." if are_ratings else "Added up {}."),
        )

    def _columns(self, roles: tuple[str, ...]) -> str:
        chosen = {role: getattr(self.options, role) for role in roles}
        return "; ".join(
            f"{role} = {', '.join(value) if role in SEVERAL else value}"
            for role, value in chosen.items()
            if value
        )

    def _counted(self, number: int) -> str:
        return f"{number:,} {self.catalogue.noun if number == 1 else self.catalogue.plural}"
