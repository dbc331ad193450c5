"""How large a table may be, and how errors point into it."""

from models_catalog.errors import InputError

# ml-32m's ratings, the largest table in use, take 0.9 GB.
MAX_FILE_BYTES = 2 * 1024**3
MAX_ROWS = 50_000_000
MAX_LINE_LENGTH = 5_000_000
# A column that is not read may hold longer cells.
MAX_CELL_LENGTH = 200_000


def error_at(name: str, line: int, cause: str, on_page: str = "", in_shell: str = "") -> InputError:
    return InputError(f"{name}, line {line}: {cause}", on_page=on_page, in_shell=in_shell)


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name} takes {size >> 20:,} MB, and the limit is {limit >> 20:,} MB.")


def check_unpacked(name: str, size_so_far: int, limit: int) -> None:
    if size_so_far > limit:
        raise InputError(f"Unpacked, {name} takes over {limit >> 20:,} MB, which is the limit.")


def check_rows(name: str, count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name} has over {MAX_ROWS:,} rows, which is the limit.")
