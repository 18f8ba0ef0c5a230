"""Lays out a Chinese VAT invoice, in its older form or its fully digital one."""

from layoutgraph.training.synthetic.addresses import address_lines
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.items import ItemTable
from layoutgraph.training.synthetic.marks import Pair, Run, paired, plain, stating
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.parties import person
from layoutgraph.training.synthetic.totals import sum_row
from layoutgraph.training.synthetic.typeset import CENTRE, Block, Pen, across, beside, in_columns, stack

_COLUMNS = ["description", "other", "unit", "quantity", "unit_price", "amount", "tax_rate", "tax_amount"]
_HEADINGS = ("规格型号", "单位", "数量", "单价", "金额", "税率", "税额")


def _pair(key: str, *value: Run) -> Pair:
    return paired([Run(key)], list(value))


def fapiao_page(draft: Draft) -> Block:
    look, dice = draft.look("fapiao"), draft.dice
    draft.pen = pen = Pen("serif", look.uniform(8, 9.5), 1, look.uniform(1.25, 1.6))
    width, digital, setter = draft.width, look.chance(0.4), PairSetter(draft, "fapiao")
    setter.has_colon, setter.air = True, pen.line_gap
    draft.serial = dice.fill("2#%#2000000#########" if digital else "########")

    def party(side: str, caption: str) -> Block:
        owner = draft.seller if side == "seller" else draft.buyer
        pairs = [
            _pair(look.pick("名称", "名 称"), draft.name(side)),
            _pair(owner.tax_ids[0][0], stating(f"{side}_tax_id", owner.tax_ids[0][1])),
        ]
        if not digital:
            stated = side == "seller" or dice.chance(0.6)
            pairs.append(_pair("地址、电话", *([*address_lines(draft, side)[0], Run(owner.phone)] if stated else [])))
            pairs.append(_pair("开户行及账号", *([Run(owner.bank), Run(owner.account)] if stated else [])))
        return boxed(caption + ("信息" if digital else ""), setter.inline(pairs, width * (0.44 if digital else 0.54)))

    def boxed(caption: str, block: Block) -> Block:
        return beside([pen.spaced(1.15).set(plain(*caption)), block], pen.size, CENTRE)

    kind = look.pick("增值税专用发票", "增值税普通发票", "增值税电子普通发票")
    title = look.pick("电子发票（普通发票）", "电子发票（增值税专用发票）") if digital else draft.seller.city[:2] + kind
    facts = [_pair(look.pick("发票号码", "发票号码", "No"), draft.number()), _pair("开票日期", draft.issue_date())]
    if not digital:
        facts.insert(0, _pair("发票代码", Run(dice.fill("0%##00######"))))
        facts += [_pair("校验码", Run(dice.fill("##### ##### ##### #####")))] if look.chance(0.6) else []
    heading = pen.scaled(look.uniform(1.7, 2.2)).set(plain(title, role="title"))
    machine = setter.inline([] if digital else [_pair("机器编号", Run(dice.fill("%###########")))], width)
    top = across(
        [machine, heading, setter.inline(facts, width)], [0, (width - heading.width) / 2, width], width, 8, 0.5
    )
    cipher = ["".join(dice.choices("0123456789<>*+-/", k=27)) for _ in range(4)]
    right = party("seller", "销售方") if digital else boxed("密码区", pen.set(plain(*cipher)))
    first = "项目名称" if digital else look.pick("货物或应税劳务、服务名称", "货物或应税劳务名称")
    items = ItemTable(draft, dict(zip(_COLUMNS, (first, *_HEADINGS), strict=True)))
    words = _pair("价税合计（大写）", Run(dice.choice(draft.phrases.all("values.number_words"))))
    in_figures = _pair("（小写）", draft.total(signed=True))
    clerks = [_pair(key, Run(person(draft.country, dice))) for key in ("收款人", "复核", "开票人")[2 * digital :]]
    rows = [
        top,
        across([party("buyer", "购买方"), right], [0, width * (0.5 if digital else 0.6)], width, pen.size),
        items.table.block(),
        Block(0, max(1.0, 90 - items.table.block().height)),
        sum_row(draft, items, look.pick("合 计", "合计")),
        across([setter.listed([words], width * 0.6), pen.set([in_figures.inline])], [20, width * 0.68], width, 8),
        across([Block() if digital else party("seller", "销售方"), boxed("备注", Block())], [0, width * 0.6], width, 8),
        in_columns([pen.set([setter.line(pair)]) for pair in clerks], width * 0.8, pen.size),
    ]
    sheet = stack(rows, pen.size * 0.8)
    paper = Block(max(draft.paper[0], sheet.width + 2 * draft.left), max(draft.paper[1], sheet.height + 50))
    return paper.put(sheet, draft.left, 25)
