"""The names of everything that the network predicts and a result holds."""

from typing import Literal, get_args

Kind = Literal["invoice", "credit_note", "receipt", "other"]
Role = Literal["other", "title", "key", "column_header", "value"]
LinkKind = Literal["key_value", "continues", "same_row", "same_column"]
ValueType = Literal["amount", "date", "id", "text"]

KINDS: tuple[Kind, ...] = get_args(Kind)
ROLES: tuple[Role, ...] = get_args(Role)
LINKS: tuple[LinkKind, ...] = get_args(LinkKind)

FIELDS: dict[str, ValueType] = {
    "invoice_number": "id",
    "invoice_date": "date",
    "due_date": "date",
    "purchase_order": "id",
    "currency": "id",
    "seller_name": "text",
    "seller_address": "text",
    "seller_tax_id": "id",
    "buyer_name": "text",
    "buyer_address": "text",
    "buyer_tax_id": "id",
    "iban": "id",
    "subtotal": "amount",
    "tax": "amount",
    "total": "amount",
    "amount_due": "amount",
    "amount_paid": "amount",
    "discount": "amount",
    "shipping": "amount",
    "payment_terms": "text",
    "customer_id": "id",
    "payment_reference": "id",
}
ITEM_CELLS: dict[str, ValueType] = {
    "description": "text",
    "quantity": "amount",
    "unit_price": "amount",
    "amount": "amount",
    "code": "id",
    "unit": "text",
    "tax_rate": "amount",
    "discount": "amount",
    "date": "date",
}
TAX_CELLS: dict[str, ValueType] = {"rate": "amount", "base": "amount", "amount": "amount"}

# What a word is within a table. "none": outside any table. "item_other": in an item's row, but none of its cells
# (a position number, the tax of that row). "cell": in any other row (a payment, a carried sum, another table).
COLUMNS: tuple[str, ...] = ("none", *ITEM_CELLS, "item_other", *(f"tax_line_{name}" for name in TAX_CELLS), "cell")
