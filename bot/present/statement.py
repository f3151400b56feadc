"""A statement's lines in words."""

from collections.abc import Sequence

from bot.present.totals import honest_name
from bot.query.metrics import METRICS
from bot.query.statement import StatementLine
from bot.query.table import Table
from bot.words.wording import Wording, capitalised


def telling_lines(lines: Sequence[StatementLine]) -> Sequence[StatementLine]:
    """With no discount and no refund, gross sales would only repeat the revenue."""
    return lines[1:] if [line.name for line in lines[:2]] == ["gross", "revenue"] else lines


def name_in(table: Table, line: StatementLine, say: Wording, form: str = "name") -> str:
    return honest_name(line.name, table, say, form) if line.name in METRICS else say(f"answers.statement.{line.name}")


def arithmetic(lines: Sequence[StatementLine], table: Table, say: Wording) -> list[str]:
    texts = []
    for place, line in enumerate(lines):
        name = name_in(table, line, say)
        if not line.is_subtotal:
            texts.append(f"{'−' if line.amount > 0 else '+'} {name}: {say.money(abs(line.amount))}")
            continue
        text = f"{'= ' if place else ''}{capitalised(name)}: {say.money(line.amount)}"
        margin = table.total.get("margin") if line.name == "profit" else None
        texts.append(text if margin is None else say("answers.statement.margin", line=text, margin=margin))
    return texts
