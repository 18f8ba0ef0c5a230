"""Text that knows what it means, before it has a place on a page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from layoutgraph.schema import Role


@dataclass(slots=True, eq=False)
class Entity:
    role: Role = "other"
    key: "Entity | None" = None
    doubtful: bool = False  # as a pair, it goes under `optional_pairs`


class Row:
    """A table row. Only its identity counts."""


@dataclass(slots=True, eq=False)
class Run:
    """Words that share one label. The mappings go from a field's name to its value as the labels spell it."""

    text: str
    fields: Mapping[str, str] = field(default_factory=dict)
    unsure: Mapping[str, str] = field(default_factory=dict)
    fallback: Mapping[str, str] = field(default_factory=dict)  # sure only if nothing else states the field
    column: str = "none"
    answers: tuple[str, ...] = ()  # an item cell's value and its alternatives
    entity: Entity = field(default_factory=Entity)
    row: Row | None = None
    grid_column: object = None  # only its identity counts
    glued: bool = False  # no space before it
    lead: float = 0.0  # extra space before it, in font sizes


Line = list[Run]


@dataclass(slots=True)
class Pair:
    key: Line
    value: list[Line]

    @property
    def inline(self) -> Line:
        return [*self.key, *(run for line in self.value for run in line)]


def stating(name: str, text: str, value: str | None = None) -> Run:
    return Run(text, {name: text if value is None else value})


def bind(lines: Sequence[Line], role: Role = "other", key: Entity | None = None, doubtful: bool = False) -> list[Line]:
    """Make the lines one entity."""
    entity = Entity(role, key, doubtful)
    for line in lines:
        for run in line:
            run.entity = entity
    return list(lines)


def plain(*texts: str, role: Role = "other") -> list[Line]:
    """One entity, a line for each text."""
    return bind([[Run(text)] for text in texts], role)


def paired(key: Line, *value: Line, doubtful: bool = False) -> Pair:
    bind([key], "key")
    return Pair(key, bind(value, "value", key[0].entity, doubtful))


def joined(lines: Iterable[Line], separator: str) -> Line:
    """Run lines on. A comma clings to the word before it; any other separator is a word of its own."""
    result: Line = []
    for line in lines:
        if result and separator == ",":
            result[-1].text += separator
        elif result and separator:
            before, after = result[-1], line[0]
            mark = Run(separator)
            if before.entity is after.entity:
                mark.entity = before.entity
                if before.fields == after.fields:
                    mark.fields = before.fields
            result.append(mark)
        result.extend(line)
    return result
