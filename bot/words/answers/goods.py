"""Interest, prices and baskets in words."""

from collections.abc import Sequence

from bot.shop.reports import BasketReport, InterestReport, PriceReport
from bot.words.answers.framing import gaps, no_data
from bot.words.wording import Wording, capitalised, paragraphs

LISTED = 5


def interest_text(report: InterestReport, focus: Sequence[str], say: Wording) -> str:
    if report.coverage == "none":
        return no_data(report.period, report.source, say) if report.source.data else say("answers.interest.no_events")
    title = say(
        f"answers.interest.{'of_product' if report.product else 'headline'}", name=report.product, period=report.period
    )
    shares = {"views": None, "carts": report.cart_percent, "units": report.bought_percent}
    lines = []
    for metric in sorted(shares, key=lambda metric: metric not in focus):
        if (count := getattr(report, metric)) is not None or metric == "carts":
            text = say(f"answers.interest.{metric}", count=count)
            lines.append(say("answers.interest.of_views", text=text, share=shares[metric]) if shares[metric] else text)
    rows = [f"{n}. {say('answers.interest.row', **vars(row))}" for n, row in enumerate(report.rows[:LISTED], 1)]
    return paragraphs(
        [capitalised(title), *lines],
        [say("answers.interest.most_viewed"), *rows] if rows else [],
        gaps(report.period, report.source, say),
    )


def price_text(report: PriceReport, focus: Sequence[str], say: Wording) -> str:
    price = say("answers.price.no_price") if report.price is None else say("answers.price.price", price=report.price)
    if report.last_sold_at_price is not None:
        price += " " + say("answers.price.last_sold", price=report.last_sold_at_price)
    unknown = say("answers.price.no_stock") if "stock" in focus else ""
    stock = unknown if report.stock is None else say("answers.price.stock", count=report.stock)
    title = say("answers.price.headline", name=report.name, sku=report.sku)
    return paragraphs([title, *((stock, price) if "stock" in focus else (price, stock))])


def basket_text(report: BasketReport, say: Wording) -> str:
    lines = [f"• {say('answers.price.line', **vars(line))}" for line in report.lines]
    return paragraphs([say("answers.price.total", total=report.total), *lines])
