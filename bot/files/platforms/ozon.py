"""Ozon's postings file, which gives the orders, and its accruals report, which gives their money."""

import re
from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.expense_kinds import fee_kind
from bot.files.layout import Layout
from bot.files.lines import (
    DELIVERED,
    lines_of,
    status_codes,
    together,
    total,
    unknown_status,
)
from bot.files.reading.checks import filled, named, unsigned
from bot.files.reading.columns import Column
from bot.files.reading.dates import days_named
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import mapped
from bot.shop.stored import DAY, FEE, FEE_KINDS, REFUND, SALE, FeeKind

_STATUSES = {
    "ожидает регистрации": "paid",
    "арбитраж": "shipped",
    "спорный": "shipped",
    "не принят на сортировке": "packing",
}
_GOODS = ("продажи", "возвраты")
_GROUPS: dict[str, FeeKind] = {
    "вознаграждение ozon": "commission",
    "услуги доставки": "logistics",
    "продвижение и реклама": "ads",
}
_ORDER_NUMBER = r"^\d+-\d{4}$"
_COMPENSATION = re.compile("компенсац|по вине ozon")


class Posting:
    # A status belongs to a posting, and one order's postings may end differently, so each is an order here.
    order: Annotated[str, Column("code", "Номер отправления")]
    date: Annotated[int | None, Column("moment", "Принят в обработку; Дата создания заказа")]
    status: Annotated[str, Column("status", "Статус")]
    sku: Annotated[str, Column("code", "Артикул; SKU; OZON id")]
    platform_id: Annotated[str, Column("code", "SKU; OZON id")]
    name: Annotated[str, Column("text", "Название товара; Наименование товара")]
    quantity: Annotated[int | None, Column("whole", "Количество")]
    # Despite its name, this is the row's price times its quantity.
    amount: Annotated[int | None, Column("money", "Сумма отправления")]
    region: Annotated[str, Column("region", "Регион доставки; Город доставки; Кластер доставки")]
    currency: Annotated[str, Column("currency", "Код валюты отправления")]


def _postings(sheet: Sheet) -> Iterator[pl.DataFrame]:
    sheet.export.facets |= {"cancellations", "shipping"}
    sheet.export.has_unique_numbers = True
    checks = [*filled("quantity", "amount"), *unsigned("quantity", "amount"), *filled("order", "date", "status")]
    for batch in sheet.batches():
        rows = batch.with_columns(sku=pl.coalesce("sku", "platform_id"), code=status_codes(batch["status"], _STATUSES))
        rows = sheet.kept(rows, *checks, named(), unknown_status())
        yield lines_of(rows, "quantity", "amount", name=pl.coalesce("name", "sku"), status=col("code"))


class Accrual:
    order: Annotated[str, Column("code", "ID начисления")]
    date: Annotated[int | None, Column("moment", "Дата начисления")]
    ordered: Annotated[int | None, Column("moment", "Дата принятия заказа в обработку или оказания услуги")]
    group: Annotated[str, Column("word", "Группа услуг")]
    type: Annotated[str, Column("word", "Тип начисления")]
    reason: Annotated[str, Column("reason", "Тип начисления")]
    sku: Annotated[str, Column("code", "Артикул; SKU")]
    platform_id: Annotated[str, Column("code", "SKU")]
    name: Annotated[str, Column("text", "Название товара; Название товара или услуги")]
    quantity: Annotated[int | None, Column("whole", "Количество")]
    amount: Annotated[int | None, Column("money", "Сумма итого")]


_IS_OF_GOODS = col("group").is_in(_GOODS)
_IS_REVENUE = _IS_OF_GOODS & col("type").str.contains("выручк")
_IS_OF_A_RETURN = (col("group") == "возвраты") | col("type").str.starts_with("возврат вознаграждения")
_BOOKED = col("date") // DAY


def _accruals(sheet: Sheet) -> Iterator[pl.DataFrame]:
    """One sale takes several rows, and each repeats its quantity. Together they are one `deal`."""
    if (rows := sheet.whole(lambda rows: _checked(sheet, rows))) is None:
        return
    sheet.note("ozon", net=total(rows["amount"]))
    _describe(sheet, rows)
    # Acquiring is charged under the order's number, and most orders have one posting.
    rows = rows.with_columns(
        order=pl.when(col("order").str.contains(_ORDER_NUMBER)).then(col("order") + "-1").otherwise("order"),
        deal=col("row").first().over("order", _BOOKED, "sku", _IS_OF_A_RETURN),
    )
    rows = rows.with_columns(
        has_revenue=_IS_REVENUE.any().over("deal"),
        ordered=col("ordered").get(_IS_REVENUE.arg_max()).over("deal"),
        identity=pl.format("{} {}", _BOOKED, col("sku").fill_null("")),
    )
    # What a sale cost stands on its order's day, beside its revenue, so that a month's profit is that of its orders.
    stands_with_order = ~_IS_OF_A_RETURN & (col("has_revenue") | (col("order").str.count_matches("-") == 2))
    rows = rows.with_columns(
        date=pl.coalesce(pl.when(stands_with_order).then("ordered"), "date"),
        name=pl.when(col("sku").is_not_null() | col("has_revenue")).then("name"),
        status=DELIVERED,
    )
    is_of_a_sale = col("has_revenue") & _IS_OF_GOODS
    goods, charges = _goods(rows.filter(is_of_a_sale)), _charges(rows.filter(~is_of_a_sale, col("amount") != 0))
    yield together(goods, charges).sort("deal", maintain_order=True)


def _checked(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(col("group", "type").fill_null(""), sku=pl.coalesce("sku", "platform_id"))
    of_sales = (check._replace(when=_IS_REVENUE & check.when) for check in (*filled("order"), named()))
    return sheet.kept(rows, *filled("date", "amount"), *of_sales)


def _goods(rows: pl.DataFrame) -> pl.DataFrame:
    """Ozon pays a part of the price in points, for a discount that it gave the buyer."""
    units = (_IS_REVENUE * col("quantity").abs().replace(0, 1).fill_null(1)).sum().over("deal")
    rows = rows.with_columns(
        kind=pl.when(_IS_OF_A_RETURN).then(REFUND).otherwise(SALE),
        quantity=pl.when(_IS_OF_A_RETURN).then(-units).otherwise(units),
        amount=col("amount").sum().over("deal"),
        points=(col("amount") * col("type").str.contains("балл")).sum().over("deal"),
    ).filter(col("deal").is_first_distinct())
    kept = ("deal", "kind", "status", "quantity", "amount", "points", "identity")
    return lines_of(rows, *kept, paid=col("amount") - col("points"))


def _charges(rows: pl.DataFrame) -> pl.DataFrame:
    names = rows["group"] + "\n" + rows["type"]
    kinds = mapped(names, lambda name: _fee_kind(*name.split("\n")) if name else None, pl.String)
    return lines_of(
        rows,
        "deal",
        "status",
        "reason",
        kind=FEE,
        identity=pl.concat_str("identity", "group", "type", separator=" "),
        is_unrecognised=kinds.is_null(),
        is_compensation=names.str.contains(_COMPENSATION.pattern),
        **{kind: -col("amount") * (kinds.fill_null("other") == kind) for kind in FEE_KINDS},
    )


def _fee_kind(group: str, name: str) -> FeeKind | None:
    """A group may hold storage and fines beside its own kind."""
    if group in _GOODS or _COMPENSATION.search(f"{group} {name}"):
        return "other"
    kind = "logistics" if name.startswith("обработка возвратов") else fee_kind(name)
    return kind if kind in ("storage", "fines") and group != "продвижение и реклама" else _GROUPS.get(group, kind)


def _describe(sheet: Sheet, rows: pl.DataFrame) -> None:
    """A sale is booked on delivery. So the report has all of a day's orders only if they are delivered within it."""
    export = sheet.export
    days = [*rows.select(first=_BOOKED.min(), last=_BOOKED.max()).row(0), *(days_named(sheet.preamble()) or ())]
    sold = rows.filter(_IS_REVENUE, ~_IS_OF_A_RETURN)
    lags = sold.select((_BOOKED - col("ordered") // DAY).fill_null(0).clip(0).sort()).to_series().to_list() or [0]
    export.period = (min(days), max(days))
    export.lead, export.lag = lags[0], lags[(len(lags) - 1) * 9 // 10]
    export.facets |= {"sales", "numbers", "fees", *FEE_KINDS}
    export.is_money_report = export.settles = export.has_unique_numbers = True


POSTINGS = Layout(
    "ozon",
    "orders",
    Posting,
    _postings,
    needed=("order", "date", "status", "sku|name", "quantity", "amount"),
    known="""Ваша цена; Итоговая стоимость товара; Оплачено покупателем; Стоимость товара для покупателя
    Цена товара до скидок; Скидка руб""",
    channel="Ozon",
    currency="RUB",
)
ACCRUALS = Layout(
    "ozon_accruals",
    "orders",
    Accrual,
    _accruals,
    needed=("order", "date", "group", "type", "amount"),
    known="Цена продавца",
    channel="Ozon",
    currency="RUB",
    is_money_report=True,
)
