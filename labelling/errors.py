from models_catalog.errors import InputError


class Conflict(InputError):
    """The request is sound, but the study, task or account is in a state that refuses it."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class TooManyAttempts(InputError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many attempts. Try again in {seconds // 60 + 1} min.")
        self.seconds = seconds
