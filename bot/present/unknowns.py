"""The names of what a figure could not count."""

from collections.abc import Sequence

from bot.present.phrases import names_and_more
from bot.query.metrics import METRICS, OF_A_KIND_OF_FEE
from bot.query.table import Table
from bot.words.wording import Wording

_MOST_NAMES = 4


def _some(names: Sequence[str], say: Wording) -> str:
    return names_and_more(", ".join(names[:_MOST_NAMES]), len(names) - _MOST_NAMES, say)


def uncosted_products(table: Table, say: Wording) -> list[str]:
    names = [say("answers.scope.quoted", name=name) for name in table.uncosted]
    return [say("money.caveat.uncosted", names=_some(names, say))] if names else []


def unnamed_charges(table: Table, say: Wording) -> list[str]:
    """Beside a kind of fee that they may be of. The other fees hold them already."""
    lead = table.query.lead
    holds_them = METRICS[lead].rests_on == ("other",) and table.value is not None
    if not table.unnamed or lead not in OF_A_KIND_OF_FEE or holds_them:
        return []
    charges = [
        f"{say('answers.scope.quoted', name=name)} {say.money(amount or 0)}" for name, amount in table.unnamed.items()
    ]
    return [say("money.caveat.unnamed", charges=_some(charges, say))]
