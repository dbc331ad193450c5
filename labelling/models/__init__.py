from labelling.models.access import Token
from labelling.models.attempts import Attempts
from labelling.models.batches import Batch, BatchState
from labelling.models.benches import Bench
from labelling.models.conclusions import Amendment, Change, Conclusion
from labelling.models.labels import Label
from labelling.models.machines import JudgeReply, Machine, MachineKind, PredictedMovie
from labelling.models.participants import Origin, Participant
from labelling.models.platforms import Platform
from labelling.models.studies import Status, Strata, Study, StudyModel
from labelling.models.tasks import Answer, Card, Deck, Offer, Task, Via
from labelling.models.taste import MarkRevision, MovieRating, WatchlistEntry

__all__ = [
    "Amendment",
    "Answer",
    "Attempts",
    "Batch",
    "BatchState",
    "Bench",
    "Card",
    "Change",
    "Conclusion",
    "Deck",
    "JudgeReply",
    "Label",
    "Machine",
    "MachineKind",
    "MarkRevision",
    "MovieRating",
    "Offer",
    "Origin",
    "Participant",
    "Platform",
    "PredictedMovie",
    "Status",
    "Strata",
    "Study",
    "StudyModel",
    "Task",
    "Token",
    "Via",
    "WatchlistEntry",
]
