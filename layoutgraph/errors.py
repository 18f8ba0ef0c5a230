"""What can go wrong. Every message is one line, fit to show to a user."""


class LayoutGraphError(Exception):
    """The base of all errors that layoutgraph raises on purpose."""


class InputError(LayoutGraphError):
    """A document is missing, empty or damaged."""


class UnsupportedFileError(InputError):
    """A file is neither a PDF nor an image of a known kind."""


class PasswordError(InputError):
    """A PDF is locked, and the password is missing or wrong."""


class LimitError(InputError):
    """A document is past one of the `Limits`."""


class ModelError(LayoutGraphError):
    """A model folder is damaged, foreign or of a newer format."""


class SetupError(LayoutGraphError):
    """An option is wrong, or needs a program or an extra that isn't installed."""


class DataError(LayoutGraphError):
    """Labels for training or evaluation are missing, malformed or ambiguous."""


def missing_extra(extra: str, purpose: str) -> SetupError:
    return SetupError(f"{purpose} needs the '{extra}' extra: run pip install \".[{extra}]\" in a clone of layoutgraph")
