"""The ways in which keys stand to their values."""

from collections.abc import Sequence

from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import Line, Pair, Run, joined
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, Pen, beside, in_columns, spread, stack


class PairSetter:
    """Sets the pairs of one part of the page in one manner."""

    def __init__(self, draft: Draft, part: str, pen: Pen | None = None) -> None:
        look = draft.look(f"pairs {part}")
        self.pen = pen or draft.pen
        self.colon = "：" if draft.unspaced else " :" if draft.language == "fr" and look.chance(0.7) else ":"
        self.colon = look.weighted({self.colon: 40, " :": 2, " -": 0.5})
        self.has_colon = draft.colons != look.chance(0.2)
        self.key_align = look.pick(LEFT, LEFT, LEFT, RIGHT)
        self.value_align = look.pick(LEFT, LEFT, RIGHT)
        self.air = self.pen.line_gap + self.pen.size * look.pick(0, 0, 0, 0.2, 0.4, 0.8)
        self.glued = look.chance(0.8 if draft.unspaced else 0.25 if draft.head == "till" else 0.03)
        self.manner = look.weighted({"listed": 58, "inline": 30, "stacked": 12})
        self._upper, self._bare = look.chance(0.16), look.chance(0.5)
        self._leader = look.weighted({"": 60, ".": 1.2, "_": 0.3})
        self._level = look.pick(0, 0, 0, 0.5)
        self._colon_apart = look.chance(0.3 if draft.country.code in ("IN", "MY", "TR", "SG") else 0.06)
        self._distance = self.pen.size * look.triangular(0.5, 7, 1)
        self._key_scale = look.pick(1, 1, 0.85, 0.75)
        self._grid_align = look.pick(LEFT, LEFT, CENTRE)

    def key(self, pair: Pair, colon: bool) -> Line:
        """Spell the key out. A pair is set only once."""
        if self._upper:
            for run in pair.key:
                run.text = run.text.upper()
        if colon and pair.key and pair.key[-1].text[-1] not in "#:：":
            pair.key[-1].text += self.colon
        return pair.key

    def line(self, pair: Pair) -> Line:
        colon = bool(pair.key) and (self.has_colon or (pair.key[-1].text[-1].isalpha() and not self._bare))
        self.key(pair, colon)
        if colon and self.glued and pair.value and pair.value[0]:
            pair.value[0][0].glued = True
        return pair.inline

    def set(self, pairs: Sequence[Pair], limit: float, align: float = LEFT) -> Block:
        if self.manner == "stacked" and len(pairs) <= 5:
            return stack([self.stacked(pair, limit, align) for pair in pairs], self.air + self.pen.size * 0.5, align)
        return self.inline(pairs, limit, align) if self.manner == "inline" else self.listed(pairs, limit)

    def inline(self, pairs: Sequence[Pair], limit: float, align: float = LEFT) -> Block:
        return stack([self.pen.set([self.line(pair)], limit, align) for pair in pairs], self.air, align)

    def run_on(self, pairs: Sequence[Pair], separator: str) -> Line:
        return joined(map(self.line, pairs), separator)

    def stacked(self, pair: Pair, limit: float, align: float = LEFT, value_scale: float = 1.0) -> Block:
        key = self.pen.scaled(self._key_scale).set([self.key(pair, self.has_colon)], limit, align)
        return stack([key, self.pen.scaled(value_scale).set(pair.value, limit, align)], self.air, align)

    def listed(self, pairs: Sequence[Pair], limit: float, fill: bool = False, scales: Sequence[float] = ()) -> Block:
        """Keys in one column and values in the next. With `fill`, the two span the whole limit."""
        if not pairs:
            return Block()
        apart = self.has_colon and self._colon_apart
        pens = [self.pen.scaled(scale) for scale in scales] or [self.pen] * len(pairs)
        longest = max(pen.width_of(pair.value) for pen, pair in zip(pens, pairs, strict=True))
        key_limit = max(limit * 0.45, limit - longest - self.pen.size * 1.5)
        keys = [
            pen.set([self.key(pair, self.has_colon and not apart)], key_limit, self.key_align)
            for pen, pair in zip(pens, pairs, strict=True)
        ]
        key_width = max(key.width for key in keys)
        room = max(limit - key_width - self.pen.size * 1.5, limit * 0.4)
        values = [pen.set(pair.value, room, self.value_align) for pen, pair in zip(pens, pairs, strict=True)]
        value_width = max(value.width for value in values)
        spare = limit - key_width - value_width
        distance = max(self.pen.size * (1.5 if apart else 0.5), spare if fill else min(spare, self._distance))
        whole, top = Block(), 0.0
        for pen, pair, key, value in zip(pens, pairs, keys, values, strict=True):
            drop = (max(key.height, value.height) - key.height) * self._level
            whole.put(key, (key_width - key.width) * self.key_align, top + drop)
            if self._leader and not apart and self.key_align == LEFT:
                dots = int((key_width + distance - key.width - pen.size) / pen.measure(self._leader))
                leader = [[Run(self._leader * dots)]] if dots > 2 else []
                whole.put(pen.set(leader), key.width + pen.size / 2, top)
            if apart and pair.key:
                colon = pen.set([[Run(":", entity=pair.key[0].entity)]])
                whole.put(colon, key_width + (distance - colon.width) * (0.1 if fill else 0.6), top)
            whole.put(value, key_width + distance + (value_width - value.width) * self.value_align, top)
            top += max(key.height, value.height) + self.air
        return whole

    def grid(self, pairs: Sequence[Pair], width: float, fill: bool = True) -> Block:
        """A row of keys over a row of values."""
        if not pairs:
            return Block()
        share, align, pen = width / len(pairs) - self.pen.size, self._grid_align, self.pen.scaled(self._key_scale)
        keys = [pen.set([self.key(pair, self.has_colon and self._key_scale < 1)], share, align) for pair in pairs]
        depth = max(key.height for key in keys) + self.air + self.pen.size * 0.1
        cells = [
            stack([key, self.pen.set(pair.value, share, align)], depth - key.height, align)
            for key, pair in zip(keys, pairs, strict=True)
        ]
        if fill or sum(cell.width + self.pen.size + self._distance for cell in cells) > width:
            return in_columns(cells, width, self.pen.size * 0.8, align)
        return beside(cells, self.pen.size + self._distance)

    def grids(self, pairs: Sequence[Pair], width: float, most: int, fill: bool = True) -> Block:
        """As many grids as it takes, of even length."""
        rows = [self.grid(row, width, fill) for row in shared_out(pairs, -(-len(pairs) // most))]
        return stack(rows, self.air + self.pen.size * 0.7)

    def rows(self, pairs: Sequence[Pair], width: float, most: int) -> Block:
        """Keys and values in turn, a few to a line."""
        lines = []
        for row in shared_out(pairs, -(-len(pairs) // most)):
            blocks = [self.pen.set([self.line(pair)], width) for pair in row]
            lines.append((spread if self.value_align == RIGHT else in_columns)(blocks, width, self.pen.measure("00")))
        return stack(lines, self.air)

    def columns(self, pairs: Sequence[Pair], width: float, count: int) -> Block:
        limit = width / count - self.pen.size
        return in_columns([self.set(part, limit) for part in shared_out(pairs, count)], width, self.pen.size)


def shared_out(pairs: Sequence[Pair], parts: int) -> list[Sequence[Pair]]:
    size = max(1, -(-len(pairs) // max(1, parts)))
    return [pairs[start : start + size] for start in range(0, len(pairs), size)]
