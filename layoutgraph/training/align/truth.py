"""Read the values of a label file."""

from decimal import Decimal

from layoutgraph.text.amounts import parse_amount


def answers(label: object) -> list[str]:
    """The right answers of a label, the best first."""
    return [str(answer) for answer in (label if isinstance(label, list) else [label]) if answer not in (None, "")]


def may_be_absent(label: object) -> bool:
    return isinstance(label, list) and None in label


def figures(label: object) -> list[Decimal]:
    return [value for answer in answers(label) if (value := parse_amount(answer, ".")) is not None]
