"""The graph's colours, shared by the picture and the review page. They stay apart under red-green colour blindness."""

from layoutgraph.schema import LinkKind, Role

ROLE_COLOURS: dict[Role, str] = {
    "title": "#b0479a",
    "key": "#1a73d1",
    "value": "#0a9d78",
    "column_header": "#e08a00",
    "other": "#9aa3ad",
}
LINK_COLOURS: dict[LinkKind, str] = {
    "key_value": "#d6372b",
    "same_row": "#5a4fcf",
    "same_column": "#e08a00",
    "continues": "#0a7a5e",
}
