"""Lets blocks flow onto pages."""

from collections.abc import Callable

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.addresses import logo
from layoutgraph.training.synthetic.asides import margin_note
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import plain
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.tables import Table
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, spread, within


class Sheets:
    def __init__(self, draft: Draft, footer: Block, letterhead: Block | None = None) -> None:
        """`letterhead` tops every later page; without one, they get the logo, the number or nothing."""
        look = draft.look("sheets")
        self.draft, self._footer, self._letterhead = draft, footer, letterhead
        self._margin, self._footer_follows = look.uniform(18, 60), look.chance(0.2)
        self._cropped = self._footer_follows and look.chance(0.4)  # as a screenshot is
        self._footer_top = draft.paper[1] - look.uniform(28, 50) - footer.height
        self._bottom = self._footer_top - draft.pen.size * 2.5
        self._numbered = look.chance(0.3), look.chance(0.85)  # if there is one page, if there are more
        self._number_place = look.pick("top", "above footer", "bottom", "bottom"), look.pick(RIGHT, RIGHT, CENTRE, LEFT)
        self._repeats_header, self._carries = look.chance(0.8), look.chance(0.3)
        self._note = margin_note(draft) if look.chance(0.1) else Block()
        self._pages, self._top = [Block()], self._margin

    @property
    def room(self) -> float:
        return self._bottom - self._top

    def new_page(self) -> None:
        self._pages.append(Block())
        self._top = self._margin
        self._letterhead = self._letterhead or self._running_head()
        self._put(self._letterhead, self.draft.gap * 1.5)

    def _running_head(self) -> Block:
        draft, look = self.draft, self.draft.look("running head")
        pairs = [details.number_pair(draft), details.date_pair(draft)][: look.randint(0, 2)]
        blocks = [PairSetter(draft, "document").set(pairs, draft.width * 0.45)]
        if look.chance(0.6):
            blocks.insert(look.randint(0, 1), logo(draft, draft.width * 0.45))
        return spread(blocks, draft.width, draft.pen.size)

    def _put(self, block: Block, gap: float) -> None:
        self._pages[-1].put(block, self.draft.left, self._top)
        self._top += block.height + gap

    def add(self, block: Block, gap: float | None = None) -> None:
        if not block.height:
            return
        if block.height > self.room:
            self.new_page()
        self._put(block, self.draft.gap if gap is None else gap)

    def skip(self, height: float) -> None:
        self._top += max(0.0, height)

    def add_at_bottom(self, block: Block) -> None:
        if block.height > self.room:
            self.new_page()
        self.skip(self.room - block.height)
        self._put(block, 0)

    def add_beside(self, block: Block, left: float) -> None:
        """Outside the flow, from the top of the current page."""
        self._pages[-1].put(block, left, self._margin)

    def add_table(self, table: Table, carried: Callable[[int], Block] | None = None) -> None:
        carried = carried if self._carries else None
        reserve = table.pen.size * 3 if carried else 0
        if table.header.height + table.rows[0].height + table.gap * 2 + reserve > self.room:
            self.new_page()
        self.add(table.header, table.gap + table.pen.size * 0.3)
        for index, row in enumerate(table.rows):
            if index and row.height + reserve > self.room:
                if carried:
                    self._put(carried(index), 0)
                self.new_page()
                if self._repeats_header:
                    self.add(table.header, table.gap + table.pen.size * 0.3)
                if carried:
                    self._put(carried(index), table.gap)
            self._put(row, table.gap)

    def finished(self) -> list[Block]:
        draft, count = self.draft, len(self._pages)
        pen, (place, align) = draft.pen.scaled(0.85), self._number_place
        for number, page in enumerate(self._pages, 1):
            end = page.height + draft.pen.size * 2.5
            top = end if self._footer_follows else max(end, self._footer_top)
            page.put(self._footer, draft.left, top)
            if self._numbered[count > 1]:
                text = draft.phrases.one("values.page").format(page=number, pages=count)
                tops = {"top": self._margin - 14, "above footer": top - pen.size * 2, "bottom": page.height + 4}
                page.put(within(pen.set(plain(text)), draft.width, align), draft.left, tops[place])
            height = page.height + self._margin if self._cropped else draft.paper[1]
            page.put(self._note, draft.left, max(page.height + 2, height - 20))
            page.width, page.height = max(draft.paper[0], page.width + 4), max(height, page.height + 4)
        return self._pages
