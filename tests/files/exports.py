"""Invented rows under each platform's own headers."""

from tests.desk import table, workbook

POSTINGS = (
    "Номер заказа;Номер отправления;Принят в обработку;Статус;Сумма отправления;Код валюты отправления;"
    "Название товара;SKU;Артикул;Ваша цена;Оплачено покупателем;Количество;Регион доставки;Адрес покупателя"
)
ACCRUALS = (
    "ID начисления;Дата начисления;Группа услуг;Тип начисления;Артикул;SKU;Название товара;Количество;Цена продавца;"
    "Дата принятия заказа в обработку или оказания услуги;Сумма итого, руб."
)
WEEKLY = {
    "order": "Srid",
    "document": "Тип документа",
    "operation": "Обоснование для оплаты",
    "day": "Дата продажи",
    "sku": "Артикул поставщика",
    "units": "Кол-во",
    "price": "Цена розничная с учетом согласованной скидки",
    "sold_for": "Вайлдберриз реализовал Товар (Пр)",
    "payout": "К перечислению Продавцу за реализованный Товар",
    "logistics": "Услуги по доставке товара покупателю",
    "fines": "Общая сумма штрафов",
    "purpose": "Виды логистики, штрафов и доплат",
    "storage": "Хранение",
    "deductions": "Удержания",
    "loyalty": "Стоимость участия в программе лояльности",
    "points": "Сумма удержанная за начисленные баллы программы лояльности",
    "timing": "Разовое изменение срока перечисления денежных средств",
    "novelty": "Плата за новизну",
}


def posting(number, at, status, sku, units, price):
    order = number.rpartition("-")[0]
    goods = f"Товар {sku};9{ord(sku)};{sku};{price};{price - 1};{units}"
    return f"{order};{number};{at};{status};{units * price};RUB;{goods};Тверская область;ул. Тайная 1"


def accrual(number, day, group, kind, amount, sku="", units="", ordered=""):
    goods = f"{sku};9{ord(sku)};Товар {sku}" if sku else ";;"
    return f"{number};{day};{group};{kind};{goods};{units};;{ordered};{amount}"


def accruals(period, *rows):
    return table(f"Период: {period}", ACCRUALS, *rows)


def weekly(*rows):
    return table(";".join(WEEKLY.values()), *(";".join(str(row.get(name, "")) for name in WEEKLY) for row in rows))


def goods(operation, order, day="2026-02-03", document="Продажа", **other):
    figures = {"sku": "V", "units": 1, "price": 1000, "sold_for": 900, "payout": 800}
    return {"operation": operation, "order": order, "day": day, "document": document} | figures | other


def charge(operation, day="2026-02-03", **other):
    return {"operation": operation, "day": day, "units": 0, "price": 0, "payout": 0} | other


OZON_2020 = table(
    "Номер заказа;Номер отправления;Дата создания заказа;Статус;Сумма отправления;Наименование товара;OZON id;"
    "Артикул;Итоговая стоимость товара;Количество",
    "5-1;5-1-1;2026-02-10 12:00:00;Доставлен;900.00;Ваза;11;V;300.00;3",
    "5-1;5-1-2;2026-02-10 12:00:00;Отменен;200.00;Свеча;12;S;200.00;1",
)
OZON = table(POSTINGS, posting("5-0001-1", "10.02.2026 12:10", "Ожидает сборки", "V", 3, 300))
WILDBERRIES = weekly(
    goods("Продажа", "a", "2026-02-02"),
    goods("Продажа", "b"),
    charge("Логистика", "2026-02-02", order="a", sku="V", document="Продажа", units=1, logistics=70),
    goods("Возврат", "b", "2026-02-06", "Возврат"),
    charge("Штраф", "2026-02-07", order="c", sku="V", document="Продажа", fines=50),
    charge("Хранение", "2026-02-08", storage=30),
    charge("Удержание", "2026-02-08", deductions=-10),
)
YANDEX_MARKET = workbook(
    **{
        "Сводка": ["Отчёт по заказам", "Заказов;3"],
        "Услуги и маржа по заказам": [
            *[[]] * 5,
            "Информация о заказе;;;Услуги",
            "Номер заказа;Дата оформления;Статус заказа;Все услуги Маркета за заказы, ₽;"
            "Размещение товаров на витрине, ₽;Доставка покупателю, ₽;Цена продажи (за шт.), ₽",
            ["71", "03.02.2026", "Доставлен", 260, 150, 90, 1300],
            ["72", "04.02.2026", "Отменён", 40, None, 40, 700],
        ],
        "Транзакции по заказам и товарам": [
            *[[]] * 7,
            "Информация о заказе",
            "Номер заказа;Дата оформления;Ваш SKU;Название товара;Цена продажи (за шт.), ₽;Передано в доставку;"
            "Доставлено или возвращено;Статус товара;Статус изменен;Регион доставки",
            ["71", "03.02.2026", "V", "Ваза", 500, 2, 2, "Доставлен покупателю", "05.02.2026", "Омск"],
            ["71", "03.02.2026", "S", "Свеча", 300, 1, 1, "Возврат принят на складе", "09.02.2026", "Омск"],
            ["72", "04.02.2026", "P", "Плед", 700, 1, 0, "Невыкуп принят на складе", "09.02.2026", "Тверь"],
        ],
    }
)
SHOPIFY = table(
    "Name,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Total,Discount Amount,Created at,"
    "Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Cancelled at,Refunded Amount,Lineitem discount",
    "#1,secret@mail.test,partially_refunded,fulfilled,EUR,45,60,5,2026-02-10 10:00 +0100,2,Cup - -,20,,,9,5",
    "#2,b@mail.test,paid,unfulfilled,EUR,20,25,0,2026-02-11 10:00:00 +0100,1,Cup,20,,2026-02-11,0,0",
    "#1,secret@mail.test,,,,,,,2026-02-10 10:00:00 +0100,1,Tip,10,,,,0",
    "#3,c@mail.test,refunded,fulfilled,EUR,20,27,0,2026-02-12 10:00:00 +0100,1,Cup,20,,,27,0",
    "#4,d@mail.test,pending,unfulfilled,EUR,20,27,0,2026-02-12 10:00:00 +0100,1,Cup,20,,,0,0",
    "#5,e@mail.test,paid,fulfilled,EUR,18,18,0,2026-02-13 10:00:00 +0100,1,Cup,20,,,0,0",
)
ADVANCED = (
    "Order Number,Order Status,Order Date,Cart Discount Amount,Order Subtotal Amount,Order Refund Amount,"
    "Order Total Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost,Coupon Code,Discount Amount"
)
WOO_ADVANCED = table(
    ADVANCED,
    "1,Completed,2026-02-10 10:00,10,100,0,97,A,1,Cup,2,27,,",
    ",,,,,,,B,2,Jug,1,36,,",
    "2,Processing,2026-02-11 10:00,0,60,30,67,A,1,Cup,1,30,,",
    "3,Failed,2026-02-12 10:00,0,30,0,37,A,1,Cup,1,30,,",
)
WEBTOFFEE = (
    "order_id,order_number,order_date,status,fee_total,order_currency,refund_items,meta:_stripe_fee,"
    "item_name,item_sku,item_quantity,item_subtotal,item_total"
)
WOO_WEBTOFFEE = table(
    WEBTOFFEE,
    "1,1,2026-01-30 10:00:00,wc-completed,5,USD,amount:20|reason:late|date:2026-02-02 09:00:00,3,Cup,A,2,60,54",
    "1,1,2026-01-30 10:00:00,wc-completed,5,USD,amount:20|reason:late|date:2026-02-02 09:00:00,3,Jug,B,1,40,36",
    "2,2,2026-02-03 10:00:00,pending,0,USD,,,Cup,A,1,30,30",
)
LEADS = "Email;Название;Телефон;Дата;Промокод;Товары в заказе;Адрес_доставки;tranid;formid;Сумма заказа;Stage"


def tilda(figure):
    items = f'"Ваза (V-1) x 3 ≡ {figure}\nСвеча (S) x 1 ≡ 200"'
    return table(
        LEADS,
        f"a@mail.test;Зинаида;555;2026-02-03 10:20:00;;{items};ул. Тайная 1;7:1;f1;2000;Оплачен",
        "b@mail.test;Глеб;556;2026-02-04 10:00:00;;;;7:2;f2;;Входящие",
    )


AMAZON = table(
    "amazon-order-id;purchase-date;order-status;product-name;sku;item-status;quantity;currency;item-price;item-tax;"
    "item-promotion-discount;ship-state",
    "1-1;2026-02-03T10:10:00+00:00;Shipped;Cup;A;Shipped;3;USD;30.00;2.10;5.00;OR",
    "1-1;2026-02-03T10:10:00+00:00;Shipped;Jug;B;Cancelled;0;;;;;OR",
    "1-2;2026-02-04T10:10:00+00:00;Pending;Cup;A;Unshipped;1;USD;10.00;;;WA",
).replace(";", "\t")
ETSY = table(
    "Sale Date,Item Name,Buyer,Quantity,Price,Discount Amount,Item Total,Currency,Listing ID,Order ID,SKU",
    "02/03/26,Cup,Zinaida,2,20,6,40,USD,1,90,",
    "02/03/26,Jug,Zinaida,1,20,6,20,USD,2,90,",
)
EBAY = table(
    ",,,,,,,",
    "Order Number,Buyer Username,Item Title,Custom Label,Quantity,Sold For,Total Price,Sale Date",
    "4-1,zinaida,,,3,$50.00,$55.00,Feb-03-26",
    "4-1,,Cup,A,2,$20.00,,Feb-03-26",
    "4-1,,Jug,B,1,$10.00,,Feb-03-26",
    "3,record(s) downloaded,",
    "Seller ID : someone",
)
SQUARE = table(
    "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Gross Sales,Discounts,Net Sales,Tax,Transaction ID,"
    "Payment ID,Event Type,Customer Name",
    "2026-02-03,10:15:00,Moscow,Ware,Cup,2.0,Regular,,$16.00,-$1.00,$15.00,$1.20,t1,p1,Payment,Zinaida",
    "2026-02-04,11:00:00,Moscow,Ware,Cup,1.0,Regular,,-$8.00,$0.50,-$7.50,-$0.60,t1,p1,Refund,Zinaida",
)
