"""One document before it is laid out: who charges whom for what, and how each fact is spelled and labelled."""

import re
from datetime import date, timedelta
from decimal import Decimal

from layoutgraph.schema import Kind
from layoutgraph.training.synthetic.bill import Biller
from layoutgraph.training.synthetic.countries import countries
from layoutgraph.training.synthetic.dice import Dice, draw
from layoutgraph.training.synthetic.families import choose_family
from layoutgraph.training.synthetic.formats import Formats, code, document_number
from layoutgraph.training.synthetic.marks import Line, Pair, Run, bind, paired, stating
from layoutgraph.training.synthetic.parties import Party, party
from layoutgraph.training.synthetic.phrases import Phrases
from layoutgraph.training.synthetic.typeset import Face, Pen

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Draft:
    """`look(name)` makes the issuer's choices, which its other documents share; `dice` makes this document's."""

    def __init__(self, seed: int, issuer: int) -> None:
        self.issuer = issuer
        self.dice = Dice.named(seed, f"content of {issuer}")
        self.printed: set[str] = set()  # the groups of facts that have found a place
        self._features: dict[str, bool] = {}
        look = self.look("setting")
        known = list(countries().values())
        self.country = country = look.choices(known, [country.weight for country in known])[0]
        self.family = family = choose_family(look, country)
        self.head = look.weighted(family.heads)
        may_export = self.head not in ("till", "fapiao", "japanese")
        self.language = "en" if may_export and look.chance(0.07) else country.language
        self.unspaced = country.unspaced and self.language != "en"
        self.phrases = Phrases(issuer, country, self.language)
        self.formats = Formats(self.look("formats"), country, self.language, may_export)
        self.kind: Kind = "receipt" if self.head == "till" else "other" if self.head == "other" else "invoice"
        if self.kind == "invoice" and self.head != "fapiao" and look.chance(0.05):
            self.kind = "credit_note"
        abroad = may_export and look.chance(0.35 if self.formats.currency != country.currency else 0.08)
        abroad = abroad or (family.name in ("saas", "hotel", "travel") and look.chance(0.4))
        home = self.dice.choice([other for other in known if not other.unspaced]) if abroad else country
        self.seller = self._party(self.look("seller"), family.odds("private_seller"), family.trade_name)
        self.buyer = party(home, Phrases(seed, home, home.language), self.dice, family.odds("private_buyer"))
        self._choose_type()
        self._choose_facts()

    def _party(self, dice: Dice, person_share: float, trade_name: str) -> Party:
        phrases = Phrases(self.issuer, self.country, self.country.language)
        return party(self.country, phrases, dice, person_share, trade_name)

    def _choose_type(self) -> None:
        look = self.look("type")
        faces: dict[Face, float] = {"sans": 78, "serif": 14, "mono": 8}
        face = look.weighted(faces)
        stretch = look.uniform(0.8, 1) if face == "mono" else look.pick(1, 1, 1, 0.82, 0.9, 0.92, 0.95, 1.05, 1.13)
        size = look.triangular(6.8, 11.3, 8.8) * (0.92 if face == "mono" else 1)
        leading, capitals = look.triangular(1.15, 1.7, 1.15), look.chance(0.3 if face == "mono" else 0.03)
        self.pen = Pen(face, size * (0.9 if capitals else 1), 1 if self.unspaced else stretch, leading, capitals)
        self.paper: tuple[float, float] = (self.country.paper[0], self.country.paper[1])
        if self.head == "fapiao":
            self.paper = (680, look.uniform(400, 460))
        elif self.head in ("free", "grid", "form") and look.chance(0.03):
            self.paper = self.paper[::-1]
        self.left = look.triangular(18, 80, 45)
        self.width = self.paper[0] - self.left - look.pick(self.left, self.left, look.uniform(20, 60))
        self.gap = self.pen.size * look.triangular(0.8, 3.2, 1.5)  # between blocks
        self.colons = look.chance(0.6)

    def _choose_facts(self) -> None:
        look, dice = self.look("facts"), self.dice
        self.day = date(2009, 1, 1) + timedelta(int(dice.triangular(0, 6900, 5800)))
        self.days = look.pick(30, 30, 30, 14, 14, 15, 7, 10, 21, 45, 60, 0, 28)
        self.signs_totals = look.chance(0.35 if self.head == "till" else 0.72)
        self.names_due = look.chance(0.22) and self.head != "fapiao"  # "Amount due" in place of "Total"
        self.shows_balance = look.chance(0.6 if self.has("paid") else 0.2) and self.head not in ("till", "fapiao")
        biller = Biller(self.country, self.family, self.phrases, self.formats, self.has, self.look("bill"), dice)
        self.bill = bill = biller.bill(self.day, credit=self.kind == "credit_note")
        self.owes_total = bill.due == bill.total
        self.is_paid = bill.due == 0 and not self.owes_total
        self.shows_balance |= bool(bill.previous_balance) or not (self.owes_total or self.is_paid)
        self.names_due &= self.owes_total and not self.shows_balance and self.kind != "credit_note"
        self.has_due_date = self.has("due_date") and self.kind != "credit_note"
        self.serial = document_number(self.look("number"), dice, self.language, self.day)
        self.order = look.pick("", "", "PO-", "PO", "45000") + code(self.look("order"), dice)
        self.customer = code(self.look("customer"), dice)
        self.reference = dice.fill(look.pick("%#### #####", "RF## #### #### ####", "%###########", self.serial))

    def look(self, name: str) -> Dice:
        return Dice.named(self.issuer, name)

    def has(self, feature: str) -> bool:
        if feature not in self._features:
            self._features[feature] = draw(self.issuer, feature) < self.family.odds(feature)
        return self._features[feature]

    def first_time(self, group: str) -> bool:
        """Whether a group of facts is still without a place; asking gives it one."""
        unprinted = group not in self.printed
        self.printed.add(group)
        return unprinted

    def pair(self, key: str, *value: Run, doubtful: bool = False) -> Pair:
        return paired([Run(self.phrases.one(f"keys.{key}"))], list(value), doubtful=doubtful)

    def number(self) -> Run:
        return stating("invoice_number", self.serial)

    def issue_date(self) -> Run:
        return stating("invoice_date", self.formats.date(self.day), self.day.isoformat())

    def due_date(self) -> Run:
        day = self.day + timedelta(self.days)
        return stating("due_date", self.formats.date(day), day.isoformat())

    def other_date(self, earliest: int = -20, latest: int = 0) -> Run:
        offset = self.dice.pick(self.dice.randint(earliest, latest), latest)
        return Run(self.formats.date(self.day + timedelta(offset), main=False))

    def currency(self, spelling: str | None = None) -> Run:
        return stating("currency", spelling or self.formats.currency, self.formats.currency)

    def name(self, side: str) -> Run:
        return stating(f"{side}_name", (self.seller if side == "seller" else self.buyer).name)

    def brand(self) -> Run:
        if self.seller.brand == self.seller.name:
            return self.name("seller")
        return Run(self.seller.brand, fallback={"seller_name": self.seller.brand})

    def iban(self) -> Run:
        return stating("iban", self.seller.iban, self.seller.iban.replace(" ", ""))

    def amount(self, value: Decimal, field: str = "", signed: bool | None = None) -> Run:
        text = self.formats.money(value, self.signs_totals if signed is None else signed)
        return Run(text, {field: str(value)} if field else {})

    def total(self, signed: bool | None = None) -> Run:
        run, total = self.amount(self.bill.total, "total", signed), str(self.bill.total)
        unsure = {} if self.bill.tax else {"subtotal": total}
        if self.owes_total or (self.is_paid and not self.shows_balance):
            unsure["amount_due"] = total
        run.unsure = unsure
        return run

    def due(self, signed: bool | None = None) -> Run:
        run = self.amount(self.bill.due, "amount_due", signed)
        if self.owes_total:
            run.fallback = {"total": str(self.bill.total)}
        return run

    def payable(self, signed: bool | None = None) -> Pair:
        """The one figure that a summary box or a payment slip shows."""
        if self.names_due or self.shows_balance:
            return self.pair("amount_due", self.due(signed))
        return self.pair("total", self.total(signed))

    def sentences(self, name: str, least: int = 1, most: int = 1) -> list[Line]:
        """Sentences of the issuer's choice, one entity each, leaving out those that speak of what isn't so."""
        lacking = {
            "{due_date}": not self.has_due_date,
            "{purchase_order}": not self.has("purchase_order"),
            "{iban}": not self.seller.iban,
            "{total}": not self.owes_total and name != "paid",
        }
        barred = [placeholder for placeholder, lacks in lacking.items() if lacks]
        usable = [text for text in self.phrases.all(f"sentences.{name}") if not any(bar in text for bar in barred)]
        return [self._filled(text) for text in self.look(f"sentences {name}").some(usable, least, most)]

    def paragraph(self, name: str, least: int = 1, most: int = 1) -> list[Line]:
        return bind([[run for line in self.sentences(name, least, most) for run in line]])

    def _filled(self, template: str) -> Line:
        line: Line = []
        for chunk in template.split():
            pieces = _PLACEHOLDER.split(chunk)
            if len(pieces) == 3 and len(pieces[0] + pieces[2]) <= 2 and not self.unspaced:
                run = self._fact(pieces[1])  # punctuation is part of the word that it touches
                run.text = pieces[0] + run.text + pieces[2]
                line.append(run)
                continue
            runs = [self._fact(piece) if index % 2 else Run(piece) for index, piece in enumerate(pieces) if piece]
            for run in runs[1:]:
                run.glued = True
            line += runs
        return bind([line])[0]

    def _fact(self, name: str) -> Run:
        match name:
            case "invoice_number":
                return self.number()
            case "invoice_date":
                return self.issue_date()
            case "due_date":
                return self.due_date()
            case "total":
                return self.total(signed=True)
            case "iban":
                return self.iban()
            case "seller_name":
                return self.name("seller")
            case "buyer_name":
                return self.name("buyer")
            case "purchase_order":
                return stating(name, self.order)
            case "other_date":
                return self.other_date(-10, 8)
            case "other_amount":
                return self.amount(self.formats.rounded(self.bill.total * self.dice.pick(2, 3, 10) / 100), signed=True)
            case "percent":
                return Run(self.formats.percent(Decimal(self.dice.pick("1.5", "2", "3", "5", "8"))))
        return Run({"days": str(self.days or 14), "email": self.seller.email, "phone": self.seller.phone}[name])
