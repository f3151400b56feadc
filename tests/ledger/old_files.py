"""The files from which format_2.sql was made."""

from tests.desk import table
from tests.files.exports import POSTINGS, accrual, accruals, charge, goods, posting, weekly

WEEK = weekly(
    goods("Продажа", "a", "2026-02-02"),
    charge("Логистика", "2026-02-02", order="a", sku="V", logistics=70),
    goods("Продажа", "b", logistics=20),
    goods("Возврат", "b", "2026-02-06", "Возврат"),
    charge("Штраф", "2026-02-07", order="c", sku="V", fines=50, purpose="Подмена товара"),
    charge("Хранение", "2026-02-08", storage=30, deductions=5),
)
OZON_POSTINGS = table(
    POSTINGS,
    posting("5-0001-1", "2026-02-10 12:10", "Доставляется", "S", 3, 300),
    posting("5-0002-1", "2026-02-11 12:10", "Отменён", "S", 1, 300),
)
OZON_ACCRUALS = accruals(
    "01.02.2026-28.02.2026",
    accrual("5-0001-1", "13.02.2026", "Продажи", "Выручка", 880, "S", 3, "10.02.2026"),
    accrual("5-0001-1", "13.02.2026", "Услуги доставки", "Логистика", -60, "S", 3, "10.02.2026"),
    accrual("", "20.02.2026", "Продвижение и реклама", "Трафареты", -400),
)
LOG = table("date,sku,quantity,price", "2026-02-03,T,1.5,100", "2026-02-03,T,1.5,100", "2026-02-04,T,1,90")
EXPENSES = table("Дата;Статья;Сумма", "03.02.2026;Аренда;35000", "04.02.2026;Реклама;900")
COSTS = table("sku,cost,cost_from", "V,300,", "V,400,2026-02-03", "S,100,", "T,10,")
FILES = (WEEK, OZON_POSTINGS, OZON_ACCRUALS, LOG, EXPENSES, COSTS)
