"""From read pages to `Document`s: score each page, read the invoice, and put both in the form that callers get."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from layoutgraph.document import Document, Link, Node, Page, Pair, Table
from layoutgraph.invoice.assemble import read_invoice
from layoutgraph.invoice.evidence import borne_out
from layoutgraph.invoice.review import review_reasons, trusted_fields
from layoutgraph.invoice.sheet import Sheet
from layoutgraph.invoice.split import first_pages
from layoutgraph.invoice.title import find_title
from layoutgraph.network.runtime import Model, score_page
from layoutgraph.options import Options
from layoutgraph.reading import ReadPage
from layoutgraph.schema import LinkKind
from layoutgraph.structure.blocks import Block
from layoutgraph.structure.pairs import KeyValue
from layoutgraph.structure.phrases import Phrase
from layoutgraph.text.currencies import is_bare_currency
from layoutgraph.text.tokens import fold

_LEAST_PAIR = 0.5


def _pairs(sheet: Sheet) -> Iterator[Pair]:
    """Each key with its likeliest value, and with the currency that may stand apart from that."""
    by_key: dict[Block, list[KeyValue]] = defaultdict(list)
    for pair in sheet.structure.pairs:
        by_key[pair.key].append(pair)
    for block, pairs in by_key.items():
        signs = [pair for pair in pairs if is_bare_currency(sheet.excerpt(pair.value.tokens).text)]
        best = max(pairs, key=lambda pair: (pair not in signs, pair.confidence))
        level = [sign for sign in signs if sign.value.phrases[0].is_level_with(best.value.phrases[0])]
        key = sheet.excerpt(block.tokens)
        value = sheet.excerpt(sorted({token for pair in (best, *level[:1]) for token in pair.value.tokens}))
        if best.confidence >= _LEAST_PAIR and (fold(value.text) or signs):
            yield Pair(key=key.span(key.key_text), value=value.span(), confidence=round(best.confidence, 3))


def _tables(sheets: Sequence[Sheet]) -> list[Table]:
    """A page's first table goes on from the page before if it repeats its header, or has none and as many columns."""
    tables: list[Table] = []
    for sheet in sheets:
        number = sheet.read.number
        unfinished = [table for table in tables[-3:] if table.pages[-1] == number - 1]
        for grid in sheet.structure.grids:
            rows = [[" ".join(phrase.text for phrase in cell) for cell in row] for row in grid.cells()]
            header = rows.pop(0) if grid.rows[0].is_header else []
            same = (t for t in unfinished if (t.header == header if header else len(t.rows[0]) == len(rows[0])))
            if table := next(same, None):
                table.pages.append(number)
                table.rows += rows
            else:
                tables.append(Table(pages=[number], header=header, rows=rows))
            unfinished = []
    return tables


def _links(sheet: Sheet) -> Iterator[tuple[Phrase, Phrase, LinkKind, float]]:
    structure = sheet.structure
    for pair in structure.pairs:
        yield pair.key.phrases[-1], pair.value.phrases[0], "key_value", pair.confidence
    for block in structure.blocks:
        yield from ((upper, lower, "continues", score) for upper, lower, score in block.joints)
    for grid in structure.grids:
        cells = grid.cells()
        lines: dict[LinkKind, Iterable[Sequence[list[Phrase]]]] = {
            "same_row": cells,
            "same_column": zip(*cells, strict=True),
        }
        for kind, groups in lines.items():
            for before, after in (ends for group in groups for ends in pairwise(filter(None, group))):
                first, second = before[0 if kind == "same_row" else -1], after[0]
                yield first, second, kind, structure.link_score(kind, first, second)


def _page(read: ReadPage, sheet: Sheet | None) -> Page:
    page = Page(
        **{name: getattr(read, name) for name in ("number", "width", "height", "unit", "rotation", "text_source")}
    )
    if sheet:
        first = sheet.first_node
        page.nodes = [
            Node(
                id=first + p.index,
                text=p.text,
                box=sheet.excerpt(p.tokens).box,
                role=p.role,
                confidence=round(p.confidence, 3),
            )
            for p in sheet.structure.phrases
        ]
        page.links = [
            Link(source=first + source.index, target=first + target.index, kind=kind, confidence=round(score, 3))
            for source, target, kind, score in _links(sheet)
        ]
    return page


def _document(
    pages: Sequence[tuple[ReadPage, Sheet | None]], further: list[int], model: Model, options: Options, source: str
) -> Document:
    """`further` are the pages at which other invoices begin; the fields come from the pages before them."""
    sheets = [sheet for _, sheet in pages if sheet]
    own = [sheet for sheet in sheets if not further or sheet.read.number < further[0]]
    invoice = borne_out(read_invoice(own, model.config, options.locale), own, model.vocabulary)
    reasons = list(dict.fromkeys(warning for read, _ in pages for warning in read.warnings))
    reasons += review_reasons(invoice, options.min_confidence) if sheets else ["no text was found"]
    if further:
        reasons.append(f"the file holds {len(further) + 1} invoices, and this is only the first (--split gives each)")
    return Document(
        source=source,
        kind=invoice.kind,
        title=find_title(own, invoice, model.vocabulary),
        fields=invoice.fields if reasons else trusted_fields(invoice, options.min_confidence),
        line_items=invoice.items,
        tax_lines=invoice.tax_lines,
        pairs=[pair for sheet in sheets for pair in _pairs(sheet)],
        tables=_tables(sheets),
        checks=invoice.checks,
        needs_review=bool(reasons),
        review_reasons=reasons,
        pages=[_page(read, sheet) for read, sheet in pages],
    )


def interpret(
    read_pages: Iterable[ReadPage], model: Model, options: Options, source: str, *, split: bool = False
) -> list[Document]:
    """One document, or with `split` one for each invoice."""
    pages: list[tuple[ReadPage, Sheet | None]] = []
    nodes = 0
    for read in read_pages:
        scored = score_page(read.upright, model)
        sheet = Sheet(read, scored, nodes) if scored else None
        nodes += len(sheet.structure.phrases) if sheet else 0
        pages.append((read, sheet))
    further = first_pages([sheet for _, sheet in pages if sheet], model.config)
    if not split or not further:
        return [_document(pages, further, model, options, source)]
    parts = groupby(pages, lambda page: bisect_right(further, page[0].number))
    return [_document(list(part), [], model, options, source) for _, part in parts]
