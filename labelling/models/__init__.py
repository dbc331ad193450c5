from labelling.models.attempts import Attempts
from labelling.models.participants import Origin, Participant
from labelling.models.studies import Status, Study, StudyModel
from labelling.models.tasks import Answer, Card, Deck, Task, Via

__all__ = [
    "Answer",
    "Attempts",
    "Card",
    "Deck",
    "Origin",
    "Participant",
    "Status",
    "Study",
    "StudyModel",
    "Task",
    "Via",
]
