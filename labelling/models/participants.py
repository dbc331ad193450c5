from typing import Self, TypeVar

from django.db import models
from django.utils import timezone

from labelling.models.batches import Batch, landed
from labelling.models.studies import Study

# Begins an imported name. No account's username has a colon, so the two are never confused.
IMPORTED = "imported:"
Row = TypeVar("Row", bound="Participant")


class Origin(models.TextChoices):
    ACCOUNT = "account"
    IMPORTED = "imported"
    SIMULATED = "simulated"


class ParticipantQuerySet(models.QuerySet[Row]):
    def present(self) -> Self:
        return self.filter(landed(), withdrawn_at=None)

    def joined(self) -> Self:
        """Without the accounts that were handed out but never used."""
        return self.present().exclude(origin=Origin.ACCOUNT, consented_at=None)

    def copies_of(self, account: "Participant") -> Self:
        """What imports of its exported answers have made of it, in any study."""
        return self.filter(username__in=[IMPORTED * n + account.username for n in (1, 2)])


class Participant(models.Model):
    """A pseudonym in one study. Withdrawal deletes its tasks and survey and keeps only this row."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    username = models.CharField(max_length=120, db_index=True)
    password_hash = models.CharField(max_length=100, blank=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.ACCOUNT)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, blank=True, db_index=False)
    # Identifies a person, so it is shown only on the payment list. Others may know it, so it
    # opens no account, and several accounts can have the same one.
    platform_id = models.CharField(max_length=100, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    consented_at = models.DateTimeField(null=True, blank=True)
    # As it was shown to them. Empty if that is not on record.
    consent_text = models.TextField(blank=True)
    trained_at = models.DateTimeField(null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    # Their tasks are deleted, but the work still has to be paid for.
    tasks_before_withdrawal = models.PositiveIntegerField(default=0)
    # [{"question": text, "answer": 1 to 5, or text for the free question}], worded as it was asked.
    survey = models.JSONField(default=list, blank=True)
    # Not empty while the experimenter keeps this participant out of the scores.
    exclusion_reason = models.CharField(max_length=300, blank=True)
    # Whether the experimenter counts them despite the screening.
    admitted = models.BooleanField(default=False)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "username"], name="one_username"),
        ]

    def __str__(self) -> str:
        return self.username

    @property
    def person(self) -> str | int:
        """The same for all the accounts that came with one platform id."""
        return self.platform_id.lower() or self.id
