"""Everything above the items: who, to whom, which document."""

from collections.abc import Sequence

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.addresses import SEPARATORS, logo, one_line, party_block, party_pairs
from layoutgraph.training.synthetic.closings import bank_block, summary_block
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import Line, Pair, Run, bind, paired, plain
from layoutgraph.training.synthetic.pairs import PairSetter, shared_out
from layoutgraph.training.synthetic.parties import phrase
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, across, stack, within

# The first row of a page: slots from left to right, in each of them pieces from top to bottom. "^" centres a lone slot.
_TOP_ROWS = {
    "logo|title": 12, "title|logo": 7, "seller|title": 8, "logo seller|title": 8, "logo seller|title pairs": 12,
    "seller|title pairs": 9, "logo|seller": 10, "seller|logo": 6, "logo|title pairs": 7, "title pairs|logo seller": 4,
    "title|seller": 4, "title pairs|logo": 4, "title pairs|seller": 2, "^logo seller": 7, "^title": 5, "title": 6,
    "logo|seller|title": 2, "logo|title|pairs": 2, "seller|logo|title pairs": 1.5, "logo|title seller": 4, "^logo": 2,
    "logo|seller|title pairs": 2.5, "logo": 2, "seller|pairs": 2, "|logo seller": 2, "title|pairs": 3, "logo|pairs": 2,
    "seller|title|logo": 1, "title seller|logo": 3, "|title pairs": 1.5, "seller": 1.5,
    "buyer|title pairs": 1.5, "buyer|logo seller": 1.5, "pairs|logo seller": 1, "logo title|seller": 2, "|logo": 1,
    "title|seller|logo": 1, "logo|title summary": 1, "seller buyer|title pairs": 3,
    "title buyer|logo seller pairs": 1.5,
}  # fmt: skip
_LETTERHEADS = {
    "|logo": 30, "logo": 10, "logo|seller": 16, "|logo seller": 16, "^logo": 7, "^logo seller": 7, "seller|logo": 7,
    "|seller": 5, "seller": 4, "logo seller": 4, "logo|title": 5, "logo seller|title": 3,
}  # fmt: skip
_ON_THE = {"de": "den", "fr": "le", "it": "il", "es": "a", "pl": "dnia", "cs": "dne", "sv": "den"}


def title_line(draft: Draft) -> Line:
    look = draft.look("title words")
    text = draft.phrases.one(f"titles.{draft.kind}")
    if look.chance(0.55) and draft.kind != "other":
        text = draft.phrases.all(f"titles.{draft.kind}")[0]
    if draft.is_paid and look.chance(0.35 if draft.family.name in ("saas", "travel") else 0.08):
        text = draft.phrases.one("titles.receipt")
    if look.chance(0.3 if draft.unspaced and len(text) <= 3 else 0.02) and len(text) < 10:
        text = " ".join(text.upper())
    return plain(text.upper() if look.chance(0.35 if draft.head == "letter" else 0.6) else text, role="title")[0]


def title_block(draft: Draft, limit: float, align: float = LEFT) -> Block:
    look, phrases = draft.look("title"), draft.phrases
    scale = look.triangular(1, 2.2, 1.4) if draft.head in ("letter", "form", "list") else look.triangular(1.1, 4, 2)
    pen, title = draft.pen.scaled(scale, 1.07).spaced(1.15), title_line(draft)
    manner = look.weighted(
        {"alone": 60 if draft.head != "letter" else 40, "numbered": 24, "number_below": 11, "absent": 7}
    )
    if manner == "absent":
        return Block()
    below: Line = []
    if manner != "alone" and draft.first_time("number"):
        number, key = draft.number(), look.pick("", phrases.one("keys.bare_number"))
        if not key and draft.language == "en" and look.chance(0.6):
            key, number.text = look.pick(("#", number.text), ("", "#" + number.text))
        below = paired([Run(key + look.pick("", "", ":"))], [number]).inline if key else bind([[number]], "value")[0]
        if look.chance(0.05 if draft.language == "en" else 0.22) and draft.first_time("date"):
            dated = [draft.issue_date()]
            below += paired([Run(phrases.dated)], dated, doubtful=True).inline if phrases.dated != "/" else dated
        if manner == "numbered":
            below[0].lead = look.pick(0, 0, 0, 0, 0, 1, 3)
            title, below = title + below, []
    length = pen.width_of([title])
    if length > limit:
        pen = pen.scaled(max(limit / length, 1 / scale))
    blocks = [pen.set([title], limit, align), draft.pen.scaled(look.uniform(1, 1.4)).set([below], limit, align)]
    if look.chance(0.07):
        blocks.append(draft.pen.set(plain(phrases.one("values.status")), limit))
    if look.chance(0.25 if manner == "number_below" else 0.04) and draft.first_time("date"):
        blocks.append(draft.pen.set([[draft.issue_date()]], limit))
    return stack(look.jumbled(blocks, 0.3), draft.pen.size * 0.3, align)


class Head:
    """Places each piece once, wherever the arrangement first asks for it."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.look, self.setter = draft, draft.look("head"), PairSetter(draft, "document")
        self.placed: set[str] = set()
        self.more_pairs: list[Pair] = []

    def sidebar(self, limit: float) -> Block:
        """A column beside everything else. Ask for it first: its pieces then appear nowhere else."""
        plan = self.look.pick("logo seller bank", "seller bank", "logo seller", "logo seller buyer", "logo pairs buyer")
        names = [name for name in plan.split() if name != "bank" or self.draft.has("bank")]
        return stack([self._piece(name, limit, LEFT, name == "seller") for name in names], self.draft.gap * 1.5)

    def blocks(self) -> list[Block]:
        arrange = {"letter": self._letter, "list": self._list, "japanese": self._japanese}
        return arrange.get(self.draft.head, self._free)()

    def _pairs(self, keep: int) -> list[Pair]:
        """The first few of the document's pairs; the rest wait for a place of their own."""
        pairs = details.document_pairs(self.draft)
        self.more_pairs = pairs[keep:]
        return pairs[:keep]

    def _piece(self, name: str, limit: float, align: float, top: bool) -> Block:
        draft, look = self.draft, self.draft.look(f"piece {name}")
        if name in self.placed:
            return Block()
        self.placed.add(name)
        wide = limit > draft.width * 0.8
        match name:
            case "logo":
                return logo(draft, limit, align)
            case "title":
                return title_block(draft, limit, align)
            case "seller":
                return party_block(
                    draft,
                    name,
                    limit,
                    align,
                    headed=look.chance(0.04 if top else 0.4 if draft.family.name == "saas" else 0.78),
                )
            case "buyer" | "ship_to" | "remit_to":
                headed = name != "buyer" or look.chance(0.25 if draft.family.name == "hotel" else 0.88)
                return party_block(draft, name, limit, align, headed)
            case "summary":
                return summary_block(draft, limit, align)
            case "bank":
                return bank_block(draft, limit)
            case "pairs":
                pairs = self._pairs(look.pick(2, 3, 3) if draft.head == "grid" else look.pick(3, 5, 8, 8, 12))
            case _:
                pairs = self.more_pairs
        if draft.head == "form" and look.chance(0.35):
            return self.setter.grids(pairs, limit, 5 if wide else 2)
        if wide and len(pairs) > 1 and look.chance(0.78):
            if look.chance(0.25):
                return self.setter.rows(pairs, limit, look.pick(2, 3))
            if look.chance(0.5):
                return self.setter.grids(pairs, limit, look.randint(4, 6), fill=look.chance(0.7))
            return self.setter.columns(pairs, limit, 2)
        if look.chance(0.5 if draft.head == "grid" else 0.1):
            return self.setter.grids(pairs, limit, 3 if limit > draft.width * 0.4 else 2, fill=False)
        return self.setter.set(pairs, limit, align)

    def _row(self, plan: str, top: bool = False) -> Block:
        draft, look = self.draft, self.draft.look(f"row {plan}")
        slots = [slot.split() for slot in plan.lstrip("^").split("|")]
        width, count, gutter = draft.width, len(slots), draft.pen.size * 1.5
        flush_right, right_text = look.chance(0.9 if top else 0.5), look.chance(0.6)
        blocks, lefts = [], []
        for index, names in enumerate(slots):
            last = index == count - 1 and count > 1
            middle = plan.startswith("^") or (top and count == 3 and index == 1 and look.chance(0.6))
            align = CENTRE if middle else RIGHT if last and flush_right and right_text else LEFT
            limit = width if count == 1 else width / count - gutter
            pieces = [self._piece(name, limit, align, top) for name in names]
            block = stack(pieces, draft.gap * look.uniform(0.3, 1), align)
            blocks.append(block)
            if middle:
                lefts.append((width - block.width) / 2)
            else:
                lefts.append(width if last and flush_right else width * index / count * look.uniform(0.9, 1.25))
        return across(blocks, lefts, width, gutter, look.pick(0, 0, 0, 0, 0, 0.5, 1) if top else look.pick(*[0] * 9, 1))

    def _free(self) -> list[Block]:
        draft, look = self.draft, self.look
        rows = [self._row("^title")] if draft.head == "form" and look.chance(0.35) else []
        rows.append(self._row(look.weighted(_TOP_ROWS), top=True))
        if "title" not in self.placed and look.chance(0.75):
            rows.append(self._row(look.pick("title", "^title", "^title", "|title", "title|pairs", "title pairs|buyer")))
        wanted = {
            "title": True,
            "seller": look.chance(0.6 if draft.has("footer") else 0.95),
            "pairs": look.chance(0.35),
            "buyer": look.chance(0.97),
            "ship_to": draft.has("ship_to"),
            "remit_to": draft.country.code in ("US", "CA") and look.chance(0.3 if draft.head == "grid" else 0.04),
            "bank": draft.has("bank") and look.chance(0.1),
        }
        names = look.jumbled([name for name, wish in wanted.items() if wish and name not in self.placed], 0.6)
        if "seller" in self.placed and look.chance(0.05):  # a letterhead, and the same again under "From"
            self.placed.remove("seller")
            names.insert(0, "seller")
        if "pairs" not in self.placed and "pairs" not in names:
            names.insert(len(names) if look.chance(0.8) else 0, "pairs")
        if draft.has("summary"):
            names.append("summary")
        while names:
            count = min(len(names), look.weighted({1: 1.2, 2: 6, 3: 6 if len(names) == 3 else 1.5}))
            plan, names = "|".join(names[:count]), names[count:]
            if count == 1 and look.chance(0.15):
                plan = "|" + plan
            elif count == 2 and names and look.chance(0.25):
                plan += " " + names.pop(0)
            rows.append(self._row(plan))
        return [*rows, self._rest(), *self._opening()]

    def _rest(self) -> Block:
        if self.draft.head == "grid" and "more" not in self.placed:
            return self.setter.grids(self.more_pairs, self.draft.width, 7)
        return self._row("more")

    def _letter(self) -> list[Block]:
        draft, look, pen = self.draft, self.look, self.draft.pen
        rows = [self._row(look.weighted(_LETTERHEADS), top=True), Block(0, look.uniform(0, 35))]
        half, sender = draft.width * 0.52, Block()
        if look.chance(0.75 if draft.language == "de" else 0.25):
            sender = pen.scaled(look.uniform(0.62, 0.8)).set([one_line(draft, look.choice(SEPARATORS))], half)
        buyer = Block() if "buyer" in self.placed else party_block(draft, "buyer", half, headed=look.chance(0.12))
        window, limit = stack([sender, buyer], pen.size * look.uniform(0.3, 1.6)), draft.width * 0.44
        beside_window = look.weighted({"pairs": 50, "title pairs": 12, "seller": 12, "seller pairs": 6, "": 22})
        title = Block() if "title" in beside_window else self._piece("title", draft.width, LEFT, False)
        if look.chance(0.2) and draft.first_time("date"):
            place = [Run(draft.seller.city + look.pick(",", ",", ", " + _ON_THE.get(draft.language, "")))]
            dateline = within(pen.set(bind([[*look.pick(place, place, []), draft.issue_date()]])), draft.width, RIGHT)
        else:
            dateline = Block()
        align = look.pick(LEFT, LEFT, RIGHT)
        side = stack([self._piece(name, limit, align, True) for name in beside_window.split()], pen.size, align)
        if look.chance(0.7 if draft.country.code in ("FR", "CH", "IT", "ES", "BE", "PT", "SE", "CZ") else 0.08):
            rows.append(across([side, window], [0, draft.width * look.uniform(0.5, 0.62)], draft.width, pen.size))
        else:
            lefts = [look.pick(0, 0, 0, 15), draft.width * look.pick(1, 1, 0.55, 0.65)]
            rows.append(across([window, side], lefts, draft.width, pen.size, look.pick(0, 0, 0.5, 1)))
        rows += [Block(0, look.uniform(0, 35)), dateline]
        title = within(title, draft.width, look.pick(*[LEFT] * 8, CENTRE))
        rows += look.jumbled([title, self._row(look.pick("pairs", "pairs|more"))], 0.45)
        extras = [name for name in ("ship_to", "summary") if draft.has(name)]
        return [*rows, self._rest(), self._row("|".join(extras)), *self._opening()]

    def _list(self) -> list[Block]:
        """An electronic invoice made legible: headed lists of pairs."""
        draft, look, setter = self.draft, self.look, self.setter
        setter.key_align = setter.value_align = LEFT
        count = look.pick(1, 1, 2)
        limit = draft.width / count - draft.pen.size * 2
        rows, sections = [self._row(look.pick("title", "^title", "logo|title"), top=True)], []
        sections += [setter.listed(part, limit) for part in shared_out(self._pairs(20), count)]
        for side in (*look.jumbled(["seller", "buyer"], 0.4), *(["ship_to"] if draft.has("ship_to") else [])):
            heading = draft.pen.scaled(look.pick(1, 1.2)).set(plain(draft.phrases.one(f"keys.{side}")))
            sections.append(stack([heading, setter.listed(party_pairs(draft, side), limit)], setter.air))
        for start in range(0, len(sections), count):
            pair = sections[start : start + count]
            rows.append(across(pair, [0, draft.width / 2][: len(pair)], draft.width, draft.pen.size))
        return rows

    def _japanese(self) -> list[Block]:
        draft, look = self.draft, self.look
        rows = look.jumbled([self._row(look.pick("^title", "^title", "title")), self._row("|pairs")], 0.6)
        half = draft.width * 0.5
        request = draft.pen.set(draft.paragraph("intro"), half)
        left = [party_block(draft, "buyer", half), request, summary_block(draft, half, LEFT)]
        seller = party_block(draft, "seller", half * 0.8)
        lefts = [0, draft.width * look.pick(0.6, 1)]
        return [*rows, across([stack(left, draft.gap), seller], lefts, draft.width, draft.pen.size), self._rest()]

    def _opening(self) -> Sequence[Block]:
        draft, look = self.draft, self.draft.look("opening")
        blocks = []
        if look.chance(0.1):
            subject = Run(draft.dice.choice(draft.phrases.all("items.services")))
            blocks.append(PairSetter(draft, "subject").set([draft.pair("notes", subject)], draft.width))
        if draft.has("letter_text"):
            greeting = draft.pen.set(draft.sentences("greeting") if look.chance(0.7) else [], draft.width)
            intro = draft.pen.set(draft.paragraph("intro", 1, 2), draft.width)
            blocks.append(stack([greeting, intro], draft.pen.size * 0.8))
        elif look.chance(0.07):
            blocks.append(draft.pen.scaled(1.2).set(plain(draft.phrases.one("items.sections"))))
        elif look.chance(0.06):
            blocks.append(draft.pen.set(plain(phrase(draft.language, draft.dice, 3, 30)), draft.width))
        return blocks
