"""Random choices, named for what a layout needs."""

import hashlib
import random
import re
import string
import zlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")

_ALTERNATIVES = re.compile(r"\[([^\[\]]*)\]")
_WILDCARDS = {"#": string.digits, "%": "123456789", "@": string.ascii_uppercase, "^": "0123456789ABCDEF"}


_WILDCARD = re.compile("[#%@^]")


def draw(seed: int, name: str) -> float:
    """A single number from 0 to 1, far cheaper than a stream."""
    return int.from_bytes(hashlib.blake2s(f"{seed} {name}".encode(), digest_size=4).digest()) / 2**32


def commonest_first(options: Sequence[T], luck: float) -> T:
    return options[int(luck**2.8 * len(options))]


class Dice(random.Random):
    @classmethod
    def named(cls, seed: int, name: str) -> "Dice":
        """A stream of its own for each name, so that one part's choices never shift another's."""
        return cls(seed << 32 | zlib.crc32(name.encode()))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return options[int(self.random() * len(options))]

    def common(self, options: Sequence[T]) -> T:
        """One of a list that has the commonest first."""
        return commonest_first(options, self.random())

    def weighted(self, weights: Mapping[T, float]) -> T:
        rest = self.random() * sum(weights.values())
        for option, weight in weights.items():
            rest -= weight
            if rest < 0:
                return option
        return option

    def some(self, options: Sequence[T], least: int, most: int) -> list[T]:
        return self.sample(options, min(len(options), self.randint(least, most)))

    def jumbled(self, options: Sequence[T], reach: float) -> list[T]:
        """Roughly the same order: each moves by about `reach` places."""
        places = [index + self.gauss(0, reach) for index in range(len(options))]
        return [options[index] for index in sorted(range(len(options)), key=places.__getitem__)]

    def settle(self, pattern: str) -> str:
        """Choose one of each `[a|b]`, the innermost first."""
        while "[" in pattern:
            pattern = _ALTERNATIVES.sub(lambda match: self.pick(*match[1].split("|")), pattern)
        return pattern

    def fill(self, pattern: str) -> str:
        """Settle a pattern and fill it in: # is a digit, % one from 1 to 9, @ a capital, ^ a hexadecimal digit."""
        return _WILDCARD.sub(self._character, self.settle(pattern))

    def _character(self, wildcard: re.Match[str]) -> str:
        characters = _WILDCARDS[wildcard[0]]
        return characters[int(self.random() * len(characters))]
