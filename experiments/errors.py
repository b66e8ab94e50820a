"""Errors that are shown to the user as one message, without a traceback."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from store.errors import StoreError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class EthogramError(Exception):
    """Something that the user can put right. The message names the cause."""


@contextmanager
def storing() -> Iterator[None]:
    """Presents a damaged, locked or full store as the user's to put right."""
    try:
        yield
    except StoreError as error:
        raise EthogramError(str(error)) from None
    except OSError as error:
        raise EthogramError(cause_of(error)) from None


def cause_of(error: OSError, unnamed: str = "the workspace") -> str:
    """`unnamed` is what was being written, since a failed write names no file."""
    place = error.filename or unnamed
    if error.errno == errno.EFBIG:
        return f"Writing {place} met the limit on a file's size. Raise `ulimit -f`."
    if error.errno in NO_ROOM:
        return f"The disk that holds {place} is full. Make room on it."
    return f"Cannot use {place}: {error.strerror}."


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Known: {', '.join(by_folded.values())}." if by_folded else "None is defined."
