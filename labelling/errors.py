from models_catalog.errors import InputError


class Conflict(InputError):
    """The request is sound, but the study, task or account is in a state that refuses it."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code
