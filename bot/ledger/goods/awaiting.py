"""Whether a question has to wait until the owner confirms the proposed links."""

from bot.ledger.goods.proposing import propose
from bot.query.metrics import OF_STOCK_ALONE, is_about_stock
from bot.query.query import Query
from bot.query.unlinked import unlinked
from bot.shop.snapshot import Shop, for_this_revision


def awaits_links(shop: Shop, query: Query) -> bool:
    """Stock under one code would not cover the sales under another, so goods would be both short and unsold."""
    sets_stock_against_sales = any(map(is_about_stock, query.asked)) and not {*query.asked} <= {*OF_STOCK_ALONE}
    return sets_stock_against_sales and unlinked(shop, query) is not None and _has_counts_and_proposals(shop)


@for_this_revision
def _has_counts_and_proposals(shop: Shop) -> bool:
    return bool(shop.db.execute("SELECT 1 FROM counts").fetchone() and propose(shop.db))
