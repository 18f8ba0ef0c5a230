"""What a document charges: items, taxes and sums that add up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from layoutgraph.training.synthetic.countries import Country
from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.training.synthetic.families import Family
from layoutgraph.training.synthetic.formats import Formats, code
from layoutgraph.training.synthetic.parties import made_up, phrase
from layoutgraph.training.synthetic.phrases import Phrases

ZERO = Decimal(0)
_PRICES: dict[str, tuple[float, float]] = {
    "food": (1.5, 28),
    "grocery": (0.4, 12),
    "hotel": (4, 260),
    "utility": (0.1, 60),
    "software": (3, 400),
}
_VARIANTS = "[@@-%##|%#0 [ml|g|mm|cm]|%[ kg| m|L|x]|@%##|(%#)|[S|M|XL|Pro|Plus|II]|%#x%#|20[1|2]#|- @@%###]"


@dataclass(slots=True)
class Item:
    description: str
    details: list[str]
    quantity: Decimal
    unit: str
    unit_price: Decimal
    discount: Decimal  # percent
    rate: Decimal
    amount: Decimal  # with tax where prices are gross
    tax: Decimal
    day: date


@dataclass(slots=True)
class TaxLine:
    name: str  # only for a part of a tax, such as CGST
    rate: Decimal
    base: Decimal
    amount: Decimal


@dataclass(slots=True)
class Bill:
    items: list[Item]
    gross_prices: bool
    discount_rate: Decimal = ZERO
    discount: Decimal = ZERO
    shipping: Decimal = ZERO
    fee: Decimal = ZERO
    taxes: list[TaxLine] = field(default_factory=list)
    rounding: Decimal = ZERO
    previous_balance: Decimal = ZERO
    withheld: Decimal = ZERO
    paid: Decimal = ZERO

    @property
    def item_sum(self) -> Decimal:
        return sum((item.amount for item in self.items), ZERO)

    @property
    def tax(self) -> Decimal:
        return sum((line.amount for line in self.taxes), ZERO)

    @property
    def net(self) -> Decimal:
        return self.item_sum - self.discount + self.shipping + self.fee - (self.tax if self.gross_prices else ZERO)

    @property
    def total(self) -> Decimal:
        return self.net + self.tax + self.rounding

    @property
    def due(self) -> Decimal:
        return self.total + self.previous_balance - self.withheld - self.paid


@dataclass(slots=True)
class Biller:
    """Draws up bills. `look` makes the issuer's choices, `dice` the document's."""

    country: Country
    family: Family
    phrases: Phrases
    formats: Formats
    has: Callable[[str], bool]
    look: Dice
    dice: Dice

    def bill(self, day: date, credit: bool) -> Bill:
        look, dice, rounded = self.look, self.dice, self.formats.rounded
        sign = -1 if credit and look.chance(0.5) else 1
        adds_sales_tax = self.country.code in ("US", "CA", "QC")
        rates = [Decimal(str(rate)) for rate in self.country.rates]
        mixed = look.chance(0.5 if self.family.name in ("hotel", "receipt") else 0.17) and not adds_sales_tax
        main = look.choice(rates) if adds_sales_tax or look.chance(0.2) else rates[0]
        untaxed = self.has("untaxed") or (adds_sales_tax and self.has("ledger"))  # there the taxes are among the items
        rates = [ZERO] if untaxed else rates[:2] if mixed else [main]
        in_parts, has_fee, rounds, withholds = (look.chance(odds) for odds in (0.7, 0.05, 0.6, 0.12))
        gross = self.has("gross_prices") and not adds_sales_tax and not untaxed
        bill = Bill(self._items(day, rates, gross, sign), gross)
        if sign > 0 and self.has("discount"):
            bill.discount_rate = Decimal(dice.pick(2, 3, 5, 5, 10, 10, 15, 20))
            bill.discount = rounded(bill.item_sum * bill.discount_rate / 100)
        if sign > 0 and self.has("shipping"):
            bill.shipping = self._price(3, 40, dice.chance(0.5))
        if sign > 0 and has_fee:
            bill.fee = self._price(1, 15, dice.chance(0.5))
        if not untaxed:
            self._levy(bill, in_parts, taxes_shipping=not adds_sales_tax)
        if rounds and self.country.code in ("IN", "MY", "CH", "SE", "CZ", "NO"):
            step = Decimal("0.05") if self.country.code in ("MY", "CH") else Decimal(1)
            bill.rounding = rounded((bill.total / step).to_integral() * step - bill.total)
        if not credit:
            self._settle(bill, withholds and self.country.code in ("ES", "IT", "MX", "PT", "JP"))
        return bill

    def _settle(self, bill: Bill, withholds: bool) -> None:
        dice, rounded = self.dice, self.formats.rounded
        if self.has("paid"):
            bill.paid = bill.total
        elif self.has("previous_balance"):
            bill.previous_balance = rounded(bill.total * dice.randint(50, 150) / 100)
            bill.paid = dice.pick(bill.previous_balance, bill.previous_balance, ZERO)
        elif self.has("part_paid"):
            bill.paid = rounded((bill.total * dice.randint(1, 7) / 10).to_integral())
        elif withholds:
            bill.withheld = rounded(bill.net * 15 / 100)

    def _levy(self, bill: Bill, in_parts: bool, taxes_shipping: bool) -> None:
        sums: dict[Decimal, Decimal] = {}
        for item in bill.items:
            sums[item.rate] = sums.get(item.rate, ZERO) + item.amount
        largest = max(sums, key=sums.__getitem__)
        sums[largest] += bill.fee - bill.discount + (bill.shipping if taxes_shipping else ZERO)
        parts = (in_parts and self.country.tax_parts) or {"": 1.0}
        for rate, amount in sums.items():
            base = amount - self._tax(amount, rate, True) if bill.gross_prices else amount
            for name, share in parts.items():
                part = round(rate * Decimal(share / sum(parts.values())), 3)
                whole_tax = bill.gross_prices and not name
                bill.taxes.append(TaxLine(name, part, base, amount - base if whole_tax else self._tax(base, part)))

    def _tax(self, amount: Decimal, rate: Decimal, gross: bool = False) -> Decimal:
        return self.formats.rounded(amount * rate / (100 + rate if gross else 100))

    def _price(self, low: float, high: float, round_figure: bool) -> Decimal:
        price = low * (high / low) ** self.dice.random() * self.formats.price_level
        if round_figure and price >= 1:
            return self.formats.rounded(Decimal(f"{price:.{self.dice.pick(1, 2, 2)}g}"))
        return self.formats.rounded(Decimal(f"{price:.{self.dice.pick(1, 2, 2)}f}"))

    def _items(self, day: date, rates: list[Decimal], gross: bool, sign: int) -> list[Item]:
        look, dice, phrases = self.look, self.dice, self.phrases
        trade = look.choice(self.family.trades)
        round_prices = look.chance(0.15 if trade in ("grocery", "utility") else 0.5)
        discounted, wordy, fine_prices = (
            look.chance(0.12) and self.has("quantity") and self.family.name not in ("receipt", "fapiao"),
            look.chance(0.12),
            look.chance(0.05),
        )
        free_text = look.weighted({"": 62, "words": 16, "branded": 16, "numbered": 3, "long": 3})
        units = look.sample(phrases.all("items.units")[:10], 2)
        most = dice.weighted({1: 16, 3: 36, 6: 30, 11: 11, 22: 4.5, 42: 0 if self.family.name == "receipt" else 2})
        count = 1 if most == 1 else dice.randint(most // 2 + 1, most)
        names = phrases.all(f"items.{trade}")
        if trade == "hotel":
            names, count = dice.some(names, 1, 4), count + dice.pick(0, 1, 3)
        day -= timedelta(count if trade == "hotel" else count + dice.randint(0, 20))
        items: list[Item] = []
        nightly: dict[str, Decimal] = {}
        dearness = 0.05 if self.family.name == "receipt" else look.pick(0.1, 1, 1, 1, 1, 20)
        for index in range(count):
            description = dice.choice(names)
            if free_text and trade != "hotel" and dice.chance(0.8):
                description = self._free_text(free_text, index)
            elif dice.chance(0.25 if trade in ("goods", "grocery") else 0.04):
                description += " " + dice.fill(_VARIANTS)
            if wordy and dice.chance(0.6):
                description += dice.pick(", ", " - ", " ") + dice.choice(phrases.all("items.details"))
            wants_details = self.has("details") and dice.chance(0.7)
            details = [self._detail() for _ in range(dice.pick(1, 1, 1, 2, 2, 4) if wants_details else 0)]
            quantity = self._quantity(trade)
            low, high = _PRICES.get(trade, (2, 1500 * dearness))
            price = self._price(low, max(2 * low, high / float(quantity) ** 0.5), round_prices)
            if trade == "hotel":  # every night costs the same
                price = nightly.setdefault(description, price)
            if fine_prices and self.formats.places and quantity > 1:
                price += Decimal(dice.randint(1, 99)) / 10000
            if index and dice.chance(0.03):
                price = ZERO
            elif index and dice.chance(0.02) and items[0].amount * sign > 0:
                description, quantity = phrases.one("keys.discount"), Decimal(1)
                price = -self.formats.rounded(abs(items[0].amount) / 20)
            price *= sign
            discount = Decimal(dice.pick(0, 0, 5, 10, 15, 20, 25) if discounted else 0)
            amount, rate = self.formats.rounded(quantity * price * (100 - discount) / 100), dice.choice(rates)
            day += timedelta(dice.pick(0, 1, 1))
            tax = self._tax(amount, rate, gross)
            items.append(
                Item(description, details, quantity, dice.common(units), price + 0, discount, rate, amount, tax, day)
            )
        return items

    def _free_text(self, manner: str, index: int) -> str:
        country, dice = self.country, self.dice
        if manner == "numbered":
            return f"{self.phrases.one('columns.description').splitlines()[0]} {index + 1}"
        if manner == "branded":
            maker = made_up(country, dice, "[{{last_name}}|@@@|{{city}}]")
            return f"{maker} {phrase(self.phrases.language, dice, 1, 2)} {dice.fill(_VARIANTS)}"
        return phrase(self.phrases.language, dice, *((6, 18) if manner == "long" else (1, 4)))

    def _detail(self) -> str:
        dice, phrases = self.dice, self.phrases
        match dice.weighted({"listed": 5, "prose": 3, "number": 2, "date": 1}):
            case "prose":
                return phrase(phrases.language, dice, 3, 14) + dice.pick("", ".")
            case "number":
                key = dice.choice(phrases.all(dice.pick("columns.code", "columns.other", "keys.other_id")))
                return f"{key}: {code(dice, dice)}"
            case "date":
                day = date(2015, 1, 1) + timedelta(dice.randrange(4000))
                return f"{dice.choice(phrases.all('keys.other_date'))} {self.formats.date(day)}"
        return dice.choice(phrases.all("items.details"))

    def _quantity(self, trade: str) -> Decimal:
        dice = self.dice
        if not self.has("quantity") or dice.chance(0.9 if self.has("single_units") else 0.25):
            return Decimal(1)
        if trade in ("food", "grocery", "hotel", "medical") or self.family.name == "receipt":
            weighed = trade == "grocery" and dice.chance(0.2)
            return Decimal(dice.randint(150, 2500)) / 1000 if weighed else Decimal(dice.pick(1, 1, 1, 2, 2, 3, 4))
        if trade in ("services", "trades") and dice.chance(0.25):
            return Decimal(dice.randint(1, 160)) / 4
        if trade in ("utility", "freight") and dice.chance(0.4):
            return Decimal(dice.randint(20, 2500))
        return Decimal(dice.common((2, 3, 4, 5, 10, 6, 8, 12, 20, 15, 7, 24, 25, 40, 50, 100, 36, 200, 500, 1000)))
