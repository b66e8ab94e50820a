"""Errors that are shown to the user as one message, without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from store.errors import StoreError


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
        raise EthogramError(
            f"Cannot use {error.filename or 'the workspace'}: {error.strerror}."
        ) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Known: {', '.join(by_folded.values())}." if by_folded else "None is defined."
