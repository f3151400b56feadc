"""Wildberries' weekly detailed report, where a row is a money operation and not an order."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.choices import REFUND_ROW, SALE_ROW
from bot.files.layout import Layout
from bot.files.lines import CANCELLED, DELIVERED, lines_of, times, together, too_large, total
from bot.files.platforms.wildberries_charges import CHARGES, WITH_A_PRICE, charges_in
from bot.files.platforms.wildberries_weeks import days_covered
from bot.files.reading.checks import Fault, filled
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import mapped
from bot.shop.stored import DAY, FEE, FEE_KINDS, REFUND, SALE

Money = int | None
# An operation on goods: the kind of line that it adds to, and its sign where the row has no type of document.
_ON_GOODS = {
    "продажа": (SALE, 1), "корректная продажа": (SALE, 1), "коррекция продаж": (SALE, 1), "сторно продаж": (SALE, -1),
    "возврат": (REFUND, -1), "корректный возврат": (REFUND, -1), "коррекция возвратов": (REFUND, -1),
    "сторно возвратов": (REFUND, 1), SALE_ROW: (SALE, 1), REFUND_ROW: (REFUND, -1),
}  # fmt: skip
_PLAIN = ("продажа", "возврат")
_DOCUMENT_SIGNS = {"продажа": 1, "возврат": -1}
_OWN_COLUMNS = {"logistics": "logistics", "storage": "storage", "fines": "fines", "ads": "deductions"}
_NOT_BOUGHT_OUT = "к клиенту при отмене"


class Row:
    order: Annotated[str, Column("code", "Srid")]
    old_order: Annotated[str, Column("code", "Rid")]
    sticker: Annotated[str, Column("code", "ШК; shk_id")]
    document: Annotated[str, Column("word", "Тип документа; doc_type_name")]
    # Logistics and fines may say «Продажа» in the column above; this one tells what the row is.
    operation: Annotated[str, Column("word", "Обоснование для оплаты; supplier_oper_name")]
    operation_name: Annotated[str, Column("reason", "Обоснование для оплаты; supplier_oper_name")]
    purpose: Annotated[str, Column("word", "bonus_type_name", like="виды .*(?:штрафов|логистики|доставок).*")]
    reason: Annotated[str, Column("reason", "bonus_type_name", like="виды .*(?:штрафов|логистики|доставок).*")]
    date: Annotated[int | None, Column("moment", "Дата продажи; sale_dt; rr_dt")]
    ordered: Annotated[int | None, Column("moment", "Дата заказа покупателем; order_dt")]
    sku: Annotated[str, Column("code", "Артикул поставщика; Артикул продавца; Код номенклатуры; sa_name; nm_id")]
    platform_id: Annotated[str, Column("barcode", "Код номенклатуры; Артикул WB; nm_id")]
    barcode: Annotated[str, Column("barcode", "Баркод; barcode")]
    size: Annotated[str, Column("size", "Размер; ts_name")]
    brand: Annotated[str, Column("label", "Бренд; brand_name")]
    name: Annotated[str, Column("text", "Название")]
    category: Annotated[str, Column("text", "Предмет; subject_name")]
    region: Annotated[str, Column("region", "Страна; site_country")]
    quantity: Annotated[int | None, Column("whole", "Кол-во; quantity")]
    price: Annotated[Money, Column("money", "Цена розничная с учетом согласованной скидки; retail_price_withdisc_rub")]
    sold_for: Annotated[Money, Column("money", "retail_amount", like=r"\w+ реализовал товар пр")]
    payout: Annotated[
        Money, Column("money", "К перечислению Продавцу за реализованный Товар; К перечислению за товар; ppvz_for_pay")
    ]
    logistics: Annotated[Money, Column("money", "Услуги по доставке товара покупателю; delivery_rub")]
    fines: Annotated[Money, Column("money", "Общая сумма штрафов; Штрафы; penalty")]
    storage: Annotated[Money, Column("money", "Хранение; storage_fee")]
    deductions: Annotated[Money, Column("money", "Удержания; deduction")]
    acceptance: Annotated[
        Money, Column("money", "Платная приемка; Операции на приемке; Операции при приёмке; acceptance")
    ]
    corrections: Annotated[
        Money,
        Column(
            "money",
            "Доплаты; Корректировка Вознаграждения Вайлдберриз (ВВ); additional_payment",
            like=r"корректировка вознаграждения \w+ вв",
        ),
    ]
    loyalty: Annotated[Money, Column("money", "Стоимость участия в программе лояльности; cashback_commission_change")]
    points: Annotated[
        Money,
        Column(
            "money",
            """Сумма удержанная за начисленные баллы программы лояльности; cashback_amount
            Сумма баллов, удержанных по программе лояльности""",
        ),
    ]
    early_payment: Annotated[
        Money, Column("money", "Разовое изменение срока перечисления денежных средств; payment_schedule")
    ]


def _lines(sheet: Sheet) -> Iterator[pl.DataFrame]:
    export, days = sheet.export, Counter[int]()
    export.is_money_report = export.has_unique_numbers = True
    cancelled: set[str] = set()
    for batch in sheet.batches():
        rows = _with_figures(sheet, batch)
        lines = together(_goods(rows), _not_bought_out(rows, cancelled), *charges_in(sheet, rows))
        _note_sums(sheet, lines)
        # Sales and storage come on their own days, and any other charge may come late.
        weight = pl.when((col("kind") != FEE) | (col("operation") == "хранение")).then(100).otherwise(1)
        days.update(dict(rows.group_by(col("date") // DAY).agg(weight.sum().alias("weight")).iter_rows()))
        if rows["purpose"].str.starts_with("к клиенту при").any():
            export.facets.add("cancellations")
        yield lines.sort("row", maintain_order=True)
    # Money in a column that is not known may be of any kind that has no column.
    unknown = {kind for kind, field in _OWN_COLUMNS.items() if field not in sheet.places and sheet.unread.sums()}
    export.facets |= {"sales", "fees", *(kind for kind in FEE_KINDS if kind not in unknown)}
    if days:
        export.period = (max(days), max(days)) if "ежедневн" in sheet.grid.name.casefold() else days_covered(days)


def _with_figures(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds each row's `kind`, `sign` and `amount`, and signs its quantity and payout."""
    meanings = mapped(rows["operation"], sheet.readers.status, pl.String)
    on_goods = {word: kind for word, (kind, _) in _ON_GOODS.items()}
    signs = {word: sign for word, (_, sign) in _ON_GOODS.items()}
    rows = rows.with_columns(
        col("payout", *CHARGES).fill_null(0),
        meaning=meanings,
        is_on_goods=meanings.is_in(list(_ON_GOODS)),
        kind=meanings.replace_strict(on_goods, default=FEE),
        sign=meanings.replace_strict(signs, default=1),
        date=pl.coalesce("date", "ordered"),
        sku=pl.coalesce("sku", "platform_id"),
        is_plain=col("operation").is_in(_PLAIN),
    )
    kind, sign, payout = col("kind"), col("sign"), col("payout")
    is_unknown = (kind == FEE) & (col("price") != 0) & (payout != 0) & ~col("meaning").str.contains(WITH_A_PRICE)
    rows = sheet.kept(rows, *filled("operation", "date"), Fault(is_unknown, "operation", "operation", col("operation")))
    # Returns are written with positive figures, so the sign is that of the document, or of a negative payout.
    is_settled = col("is_plain") | col("meaning").is_in([SALE_ROW, REFUND_ROW])
    rows = rows.with_columns(
        sign=pl.when(is_settled).then(sign).otherwise(col("document").replace_strict(_DOCUMENT_SIGNS, default=sign)),
        kind=pl.when(is_settled | ((col("quantity") != 0) & (col("price") != 0))).then(kind).otherwise(FEE),
    )
    rows = rows.with_columns(payout=pl.when((sign < 0) & (kind != FEE)).then(-payout.abs()).otherwise(sign * payout))
    rows = rows.with_columns(sign=pl.when((payout < 0) & ~col("is_plain")).then(-1).otherwise(sign))
    rows = rows.with_columns(quantity=sign * col("quantity").abs())
    amount = times(col("price").abs(), col("quantity"))
    of_goods = [*filled("quantity", "price", "sku"), too_large(amount)]
    rows = sheet.kept(rows, *(check._replace(when=(kind != FEE) & check.when) for check in of_goods))
    return rows.with_columns(
        pl.when(col("sku").is_not_null()).then(col("name", "category", "brand", "size")).name.keep(),
        amount=amount,
        order=_order_number(),
        status=DELIVERED,
        # Several reports may charge for one order and day, so such a row is known again by what it is.
        identity=pl.concat_str(
            "operation", col("date") // DAY, "sku", "barcode", "purpose", separator=" ", ignore_nulls=True
        ),
    )


def _order_number() -> pl.Expr:
    """The 2021 report has only the item's sticker, which comes again when a returned item is sold anew."""
    day = pl.from_epoch(pl.coalesce("ordered", "date")).dt.strftime("%y%m%d")
    by_sticker = pl.when(col("sticker").str.strip_chars("0") != "").then(col("sticker") + "-" + day)
    return pl.coalesce("order", col("old_order").str.strip_chars_start("0").replace("", None), by_sticker)


def _goods(rows: pl.DataFrame) -> pl.DataFrame:
    return lines_of(
        rows.filter(col("kind") != FEE),
        *("kind", "status", "quantity", "amount"),
        paid=col("sign") * col("sold_for").abs(),
        commission=col("amount") - col("payout"),
        identity=pl.when(~col("is_plain")).then("identity"),
    )


def _not_bought_out(rows: pl.DataFrame, known: set[str]) -> pl.DataFrame:
    """Such an order shows only by its delivery, which has no price."""
    is_delivery = col("operation").is_in(["логистика", "доставка"]) & (col("purpose") == _NOT_BOUGHT_OUT)
    rows = rows.filter(is_delivery, col("order").is_not_null(), col("sku").is_not_null())
    rows = rows.filter(col("order").is_first_distinct(), ~col("order").is_in(list(known)))
    known.update(rows["order"])
    return lines_of(rows, kind=SALE, status=CANCELLED, quantity=1)


def _note_sums(sheet: Sheet, lines: pl.DataFrame) -> None:
    price, fees = total(lines["amount"]), {kind: total(lines[kind]) if kind in lines else 0 for kind in FEE_KINDS}
    sums = {"price": price, "payout": price - fees["commission"], "net": price - sum(fees.values())}
    sheet.note("wildberries", sold_for=total(lines["paid"]), **sums, **fees)


WEEKLY = Layout(
    "wildberries",
    "orders",
    Row,
    _lines,
    needed=("operation", "date", "sku", "quantity", "price", "payout"),
    # These are parts of the commission, or pass between Wildberries and its partners.
    known="""Цена розничная; Вознаграждение с продаж до вычета услуг поверенного, без НДС
    Возмещение за выдачу и возврат товаров на ПВЗ; Возмещение издержек по эквайрингу
    Возмещение расходов услуг поверенного; Эквайринг/Комиссии за организацию платежей
    Вознаграждение Вайлдберриз (ВВ), без НДС; НДС с Вознаграждения Вайлдберриз
    Возмещение издержек по перевозке/по складским операциям с товаром; Возмещение издержек по перевозке
    Вознаграждение Wildberries (ВВ), без НДС; НДС с Вознаграждения Wildberries
    Компенсация платёжных услуг/Комиссия за интеграцию платёжных сервисов
    Возмещение издержек по перемещению и операционной обработке товара
    Компенсация скидки по программе лояльности; Фиксированный коэффициент склада по поставке""",
    channel="Wildberries",
    currency="RUB",
    is_money_report=True,
)
