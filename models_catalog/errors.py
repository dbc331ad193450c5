from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """What was asked cannot be done. The message is for the user: the cause, then the fix.

    A message may reach a page, so it names no command or option. Where the fix depends on the
    place, `on_page` ends it in the console and the API, and `in_shell` at the terminal.
    """

    def __init__(self, message: str, *, on_page: str = "", in_shell: str = "") -> None:
        super().__init__(f"{message} {on_page}".strip())
        self.for_shell = f"{message} {in_shell}".strip()


class _Kept(str):
    """Tells our notes on an exception from a library's, which are not for users."""


@contextmanager
def keeping(done: list[str]) -> Iterator[None]:
    """For work that saves as it goes. Whatever stops it also tells what is in `done` by then."""
    try:
        yield
    except BaseException as error:
        for line in done:
            error.add_note(_Kept(line))
        raise


def after_kept(error: BaseException, message: str) -> str:
    """The lines on what was kept despite `error`, and then `message`."""
    kept = [note for note in getattr(error, "__notes__", []) if isinstance(note, _Kept)]
    return "\n".join([*kept, message]).strip()
