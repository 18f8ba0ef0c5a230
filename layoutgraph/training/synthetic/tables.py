"""Sets any table: measures its columns, fits them to a width and labels the cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.training.synthetic.marks import Line, Row, Run, bind
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, Block, Pen, stack

Cells = Mapping[str, list[Line]]  # by the name of the column
_WIDE = "description"  # the column that wraps, and takes up the spare room


@dataclass(slots=True, eq=False)
class Column:
    name: str
    label: str  # one of schema.COLUMNS
    heading: Line
    align: float
    left: float = 0.0
    width: float = 0.0


@dataclass(slots=True)
class TableStyle:
    air: float  # between rows, in font sizes
    level: float = 0.0  # where a short cell stands beside a tall one
    header_level: float = 0.0
    header_align: float | None = None  # None: as the cells
    wraps_headings: bool = False
    evenness: float = 0.5  # the share of the spare width that the narrow columns get
    detail_scale: float = 1.0
    detail_indent: float = 0.0
    own_line: str = ""  # "above" or "below": the wide column has a line to itself
    gutter: float = 0.7  # between columns, in font sizes

    @classmethod
    def chosen(cls, look: Dice) -> "TableStyle":
        return cls(
            look.pick(0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.2, 1.7),
            look.weighted({0.0: 75, 0.5: 19, 1.0: 6}),
            look.pick(0, 0.5, 1),
            look.weighted({None: 7, CENTRE: 2, LEFT: 1}),
            look.chance(0.3),
            look.triangular(0.05, 0.95, 0.5),
            look.pick(1, 1, 0.9, 0.8),
            look.pick(0, 0, 0, 1),
            gutter=look.uniform(0.6, 1.8),
        )


def cell(label: str, *runs: Run) -> list[Line]:
    for run in runs:
        run.column = label
    return bind([list(runs)], "value")


class Table:
    def __init__(self, pen: Pen, columns: list[Column], rows: Sequence[Cells], width: float, style: TableStyle) -> None:
        self.pen, self.columns, self.style = pen, columns, style
        self._fit(rows, width)
        self.gap = self.pen.line_gap + self.pen.size * style.air
        self.width = columns[-1].left + columns[-1].width
        self.header = self._header()
        self.rows = [self.row(cells) for cells in rows]

    def _fit(self, rows: Sequence[Cells], width: float) -> None:
        pen, style, columns = self.pen, self.style, self.columns
        wide = next((column for column in columns if column.name == _WIDE), None)
        body = [max(pen.width_of(row.get(column.name, ())) for row in rows) for column in columns]
        gutter = pen.size * (style.gutter if len(columns) < 8 else 0.7)
        reserve = 0 if wide is None else min(body[columns.index(wide)], width * (0.05 if style.own_line else 0.22))
        for wraps in (style.wraps_headings and len(columns) > 4, True):
            for column, cells in zip(columns, body, strict=True):
                words = [[Run(word)] for run in column.heading for word in run.text.split()]
                heading = pen.width_of(words if wraps else [column.heading])
                column.width = max(heading, reserve if column is wide else cells)
            needed = sum(column.width + gutter for column in columns) - gutter
            if needed <= width:
                break
        shrink = min(1.0, width / needed)
        self.pen, gutter, spare = pen.scaled(shrink), gutter * shrink, max(0.0, width - needed)
        if wide is not None:
            wish = max(spare * (1 - style.evenness), min(spare * 0.8, body[columns.index(wide)] - wide.width))
            wide.width, spare = wide.width + wish, spare - wish
        left, share = 0.0, spare / max(1, len(columns) - (wide is not None))
        for column in columns:
            column.width = column.width * shrink + (0 if column is wide else share)
            column.left, left = left, left + column.width + gutter

    def _header(self) -> Block:
        row, align = Row(), self.style.header_align
        blocks = []
        for column in self.columns:
            for run in bind([column.heading], "column_header")[0]:
                run.column, run.row, run.grid_column = column.label, row, column
            own = column.align if align is None else align
            blocks.append((column, self.pen.spaced(1.15).set([column.heading], column.width, own), own))
        return self._levelled(blocks, self.style.header_level)

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def row(self, cells: Cells) -> Block:
        row, style = Row(), self.style
        blocks, apart = [], Block()
        for column in self.columns:
            lines = cells.get(column.name)
            if not lines:
                continue
            for line in lines:
                for run in line:
                    if run.entity.role == "value" and run.entity.key is None:
                        run.row, run.grid_column = row, column
            if column.name != _WIDE:
                blocks.append((column, self.pen.set(lines, align=column.align), column.align))
            elif style.own_line and lines[0][0].column == _WIDE:
                apart.put(self._described(lines, self.width - column.left, LEFT), column.left, 0)
            else:
                blocks.append((column, self._described(lines, column.width, column.align), column.align))
        block = self._levelled(blocks, style.level)
        return stack([apart, block] if style.own_line == "above" else [block, apart], self.pen.line_gap)

    def _described(self, lines: list[Line], limit: float, align: float) -> Block:
        block = self.pen.set(lines[:1], limit, align)
        if len(lines) == 1:
            return block
        indent = self.pen.size * self.style.detail_indent
        more = self.pen.scaled(self.style.detail_scale).set(lines[1:], limit - indent, align)
        return stack([block, Block().put(more, indent, 0)], self.pen.line_gap, align)

    def _levelled(self, blocks: Sequence[tuple[Column, Block, float]], level: float) -> Block:
        whole, free = Block(0, max((block.height for _, block, _ in blocks), default=0.0)), 0.0
        for column, block, align in blocks:
            left = max(free, column.left + (column.width - block.width) * align)
            whole.put(block, left, (whole.height - block.height) * level)
            free = left + block.width + self.pen.size * 0.3
        return whole

    def block(self) -> Block:
        return stack([self.header, *self.rows], self.gap)
