"""The kinds of business that send documents. A family only tilts the odds: any choice can still meet any other."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutgraph.training.synthetic.countries import Country
from layoutgraph.training.synthetic.dice import Dice

_USUAL_ODDS = {
    # what is sold, and on what terms
    "gross_prices": 0.12,
    "paid": 0.06,
    "part_paid": 0.06,
    "previous_balance": 0.015,
    "untaxed": 0.14,
    "discount": 0.14,
    "shipping": 0.1,
    "private_buyer": 0.3,
    "private_seller": 0.08,
    "single_units": 0.15,
    # what is printed
    "due_date": 0.55,
    "payment_terms": 0.3,
    "purchase_order": 0.22,
    "order_number": 0.15,
    "customer_id": 0.35,
    "ship_to": 0.15,
    "tax_ids": 0.7,
    "bank": 0.55,
    "summary": 0.12,
    "slip": 0.03,
    "letter_text": 0.1,
    "footer": 0.45,
    "tax_table": 0.15,
    "in_words": 0.04,
    "signature": 0.1,
    "card_data": 0.0,
    "position": 0.35,
    "code": 0.28,
    "date": 0.08,
    "quantity": 0.88,
    "unit": 0.25,
    "tax_columns": 0.3,
    "ledger": 0.0,
    "details": 0.35,
    "sections": 0.07,
    "filler": 0.03,
    "accounting": 0.06,
    "sidebar": 0.035,
    "payments_table": 0.15,
}


@dataclass(frozen=True, slots=True)
class Family:
    name: str
    weight: float
    heads: Mapping[str, float]  # how the top of the first page is arranged
    trades: tuple[str, ...] = ("goods", "services", "goods", "services", "trades", "software")
    tilt: Mapping[str, float] = field(default_factory=dict)
    extra_keys: str = ""
    trade_name: str = "{}"
    favoured: Mapping[str, float] = field(default_factory=dict)  # weights that replace `weight` in some countries

    def odds(self, feature: str) -> float:
        return self.tilt.get(feature, _USUAL_ODDS[feature])


def _in(codes: str, weight: float) -> dict[str, float]:
    return dict.fromkeys(codes.split(), weight)


# fmt: off
FAMILIES = (
    Family("letter", 14, {"letter": 1},
           tilt={"letter_text": 0.6, "footer": 0.9, "position": 0.65, "bank": 0.9, "customer_id": 0.6, "tax_ids": 0.95,
                 "due_date": 0.35, "ship_to": 0.06, "untaxed": 0.07, "unit": 0.45},
           favoured=_in("DE AT CH", 45) | _in("NL BE FR SE DK NO FI", 25) | _in("US IN MY CN JP CA MX BR", 3)),
    Family("trade", 8, {"grid": 3, "free": 1}, ("goods", "goods", "trades"),
           {"purchase_order": 0.75, "ship_to": 0.7, "payment_terms": 0.8, "code": 0.7, "shipping": 0.35, "unit": 0.4,
            "order_number": 0.4, "customer_id": 0.6, "private_buyer": 0.1, "slip": 0.1, "filler": 0.1},
           favoured=_in("US CA", 22) | _in("GB AU", 13)),
    Family("template", 22, {"free": 1},
           tilt={"due_date": 0.7, "tax_ids": 0.4, "footer": 0.3, "code": 0.1, "position": 0.25, "unit": 0.1,
                 "customer_id": 0.15, "filler": 0.08, "private_seller": 0.15, "tax_columns": 0.18, "tax_table": 0.04},
           favoured=_in("US CA GB AU", 33)),
    Family("minimal", 4, {"free": 3, "letter": 1}, ("services", "trades", "goods"),
           {"due_date": 0.25, "tax_ids": 0.15, "footer": 0.05, "code": 0.02, "position": 0.1, "unit": 0.02,
            "customer_id": 0.03, "private_seller": 0.4, "tax_columns": 0.02, "untaxed": 0.6, "quantity": 0.5,
            "bank": 0.3, "purchase_order": 0.03, "order_number": 0.03, "payment_terms": 0.1, "ship_to": 0.01,
            "tax_table": 0, "discount": 0.03, "shipping": 0.02, "private_buyer": 0.5}),
    Family("saas", 5, {"free": 1}, ("software",),
           {"paid": 0.55, "summary": 0.55, "single_units": 0.7, "bank": 0.1, "position": 0.05, "code": 0.04,
            "unit": 0.03, "details": 0.7, "quantity": 0.65, "shipping": 0, "ship_to": 0.04, "private_seller": 0,
            "untaxed": 0.35, "tax_table": 0.03},
           favoured=_in("US", 10) | _in("IE", 40)),
    Family("shop", 5, {"free": 2, "letter": 2, "grid": 0.5}, ("goods",),
           {"gross_prices": 0.65, "paid": 0.55, "order_number": 0.9, "shipping": 0.6, "ship_to": 0.55, "code": 0.55,
            "private_buyer": 0.7, "due_date": 0.1, "purchase_order": 0.03, "single_units": 0.6, "tax_columns": 0.5,
            "tax_table": 0.3, "private_seller": 0, "payment_terms": 0.08}),
    Family("hotel", 5, {"letter": 3, "free": 2}, ("hotel",),
           {"gross_prices": 0.9, "paid": 0.85, "date": 0.9, "ledger": 0.7, "quantity": 0.35, "single_units": 0.75,
            "tax_table": 0.7, "card_data": 0.5, "footer": 0.8, "due_date": 0.04, "purchase_order": 0.02, "code": 0.2,
            "position": 0.04, "unit": 0.02, "shipping": 0, "discount": 0.01, "ship_to": 0, "payment_terms": 0.02,
            "signature": 0.3, "details": 0.15, "private_seller": 0, "customer_id": 0.1, "tax_columns": 0.2,
            "order_number": 0.02, "summary": 0.01, "untaxed": 0.04},
           "hotel_id", "[Hotel {}|{} Hotel|{} Inn|The {}|{} Resort & Spa|Parkhotel {}|{} Suites]",
           _in("DE AT HR", 15)),
    Family("travel", 1.7, {"free": 1, "list": 0.4}, ("freight", "hotel"),
           {"gross_prices": 0.7, "paid": 0.9, "quantity": 0.3, "single_units": 0.8, "order_number": 0.8, "bank": 0.03,
            "due_date": 0.02, "purchase_order": 0, "ship_to": 0, "shipping": 0, "position": 0.03, "code": 0.03,
            "private_buyer": 0.85, "private_seller": 0, "details": 0.5, "card_data": 0.15},
           "hotel_id", "[{} Air|{} Airlines|{} Travel|{} Rail|{} Rent a Car|{} Tours]"),
    Family("utility", 4, {"letter": 2, "free": 2, "grid": 0.5}, ("utility",),
           {"previous_balance": 0.6, "summary": 0.7, "slip": 0.45, "customer_id": 0.95, "due_date": 0.9, "code": 0.03,
            "sections": 0.4, "quantity": 0.5, "unit": 0.6, "position": 0.03, "shipping": 0, "private_buyer": 0.75,
            "private_seller": 0, "purchase_order": 0.01, "order_number": 0.01, "paid": 0.02, "ship_to": 0.15},
           "utility", "[{} Energy|{} Telecom|{} Mobile|{} Power|{} Gas|{} Water|{}|{}]"),
    Family("freight", 2, {"grid": 2, "form": 1, "free": 1}, ("freight",),
           {"ship_to": 0.7, "shipping": 0, "purchase_order": 0.4, "payment_terms": 0.6, "private_buyer": 0.03},
           "freight", "[{} Logistics|{} Freight|{} Express|{} Cargo|{}]"),
    Family("medical", 2, {"free": 2, "letter": 1, "grid": 1}, ("medical",),
           {"date": 0.7, "code": 0.6, "untaxed": 0.75, "part_paid": 0.4, "ledger": 0.25, "private_buyer": 0.95,
            "shipping": 0, "ship_to": 0, "purchase_order": 0, "single_units": 0.8, "quantity": 0.5, "slip": 0.2},
           "medical"),
    Family("contractor", 4, {"free": 2, "letter": 1, "grid": 1}, ("trades", "services"),
           {"sections": 0.35, "date": 0.3, "unit": 0.5, "private_seller": 0.3, "part_paid": 0.2, "signature": 0.25}),
    Family("tax_form", 2, {"form": 3, "grid": 1, "free": 1},
           tilt={"tax_ids": 1, "tax_columns": 0.85, "tax_table": 0.6, "in_words": 0.5, "signature": 0.55, "unit": 0.65,
                 "position": 0.75, "code": 0.55, "untaxed": 0.02, "private_buyer": 0.08, "bank": 0.8, "quantity": 0.98},
           favoured=_in("IN", 70) | _in("PL CZ HR TR MX BR AR", 55) | _in("IT ES PT AE", 28) | _in("US CA", 0.3)),
    Family("e_invoice", 0.7, {"list": 1},
           tilt={"tax_ids": 1, "tax_columns": 0.9, "tax_table": 0.85, "position": 0.9, "code": 0.6, "bank": 0.9,
                 "untaxed": 0.02, "private_buyer": 0.03, "part_paid": 0.3, "footer": 0.1, "unit": 0.7},
           favoured=_in("DE IT PL FR", 3.5)),
    Family("giro", 0, {"letter": 2, "free": 1},
           tilt={"slip": 1, "bank": 1, "due_date": 0.95, "footer": 0.3, "tax_ids": 0.95, "customer_id": 0.6},
           favoured=_in("CH FI", 70) | _in("NO SE DK", 35)),
    Family("fapiao", 0, {"fapiao": 1}, ("goods", "services", "food"),
           {"untaxed": 0, "gross_prices": 0, "discount": 0, "shipping": 0, "paid": 0, "part_paid": 0, "details": 0,
            "previous_balance": 0, "private_seller": 0, "private_buyer": 0.1, "sections": 0},
           favoured=_in("CN", 170)),
    Family("seikyusho", 0, {"japanese": 1},
           tilt={"summary": 1, "bank": 0.95, "due_date": 0.8, "footer": 0.02, "untaxed": 0.02, "private_buyer": 0.08,
                 "tax_table": 0.35, "ship_to": 0, "paid": 0, "filler": 0.1},
           favoured=_in("JP", 170)),
    Family("receipt", 14, {"till": 1}, ("food", "grocery", "food", "grocery", "goods"),
           {"gross_prices": 0.9, "paid": 1, "single_units": 0.3, "shipping": 0, "discount": 0.1, "untaxed": 0.08,
            "private_seller": 0, "details": 0.15, "card_data": 0.5, "tax_table": 0.55, "due_date": 0,
            "purchase_order": 0, "previous_balance": 0, "bank": 0},
           trade_name="[{}|{}|{} Market|Café {}|Restaurant {}|{} Bar|{} Store|Bistro {}]",
           favoured=_in("MY", 220) | _in("DE CN JP", 20)),
    Family("other", 3.3, {"other": 1}),
)
# fmt: on


def choose_family(look: Dice, country: Country) -> Family:
    return look.choices(FAMILIES, [family.favoured.get(country.code, family.weight) for family in FAMILIES])[0]
