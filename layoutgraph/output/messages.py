"""Lines for standard error. Light to import, as every command may need it."""

import sys


def printable(text: str) -> str:
    """One line without control characters: a document's text or name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
