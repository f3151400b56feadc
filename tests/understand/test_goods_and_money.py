import pytest

from tests.understand.asking import BOUTIQUE, answered, short, understood

GOODS = {
    "сколько продали курток белых M в феврале": "units 2026-02 product:курток colour:белых size:m",
    "чёрное 44 есть?": "stock colour:черное size:44",
    "есть платье миди тёмно-синее 46-го размера": "stock product:платье миди colour:темно-синее size:46-го",
    "есть ли куртка 52 размера": "stock product:куртка size:52",
    "красные куртки остались?": "stock colour:красные product:куртки",
    "сколько осталось курток > белый M есть? > а эска": "stock product:курток colour:белый size:эска",
    "чёрная куртка M есть? > а платье макси": "stock product:платье макси",
    "сколько курток продано в феврале > а по размерам": "units 2026-02 product:курток by=size",
    "какие размеры лучше берут": "units month by=size top",
    "какой размер чаще возвращают": "returned_units month by=size top",
    "каких размеров осталось мало": "stock by=variant bottom",
    "выручка куртки по цветам": "revenue month product:куртки by=colour",
    "доля чёрных курток": "revenue month colour:черных product:курток share_of=colour",
    "выручка nord": "revenue month brand:Nord",
    "сколько платьев продано": "units month category:Платья",
    "платье миди или макси что лучше": "versus month product:платье миди product:платье макси",
    "выручка белых кружек": "revenue month product:белых кружек",
    "остаток курток чорных": "stock product:курток colour:черный",
    "выручка безпледа на вю": "revenue month channel:Wildberries -product:пледа",
    "топ 44": "revenue month by=product top limit=44",
}
STOCK = {
    "остатки в туле": "stock place:Тула",
    "сколько курток на моём складе": "stock product:курток place:мой склад",
    "остатки по складам": "stock by=place",
    "каких размеров нет в наличии": "sold_out by=size",
    "что дозаказать на фабрике": "reorder",
    "что отвезти на вб": "transfer channel:Wildberries",
    "сколько курток в пути": "incoming product:курток",
    "заказы в пути": "orders status=shipped",
    "упущенные продажи за февраль": "lost_sales 2026-02",
}
MONEY = {
    "за что штраф на вб": "charges fines month channel:Wildberries",
    "что за удержания": "charges other month",
    "сколько взяли за утилизацию": "charges fees month reason:утилизацию",
    "компенсации были?": "charges compensations month",
    "комиссия выросла?": "fee_change commission",
    "почему выплата упала": "payout_check",
    "полная прибыль по куртке": "full_profit month product:куртке",
    "минимальная цена на куртку": "lowest_price product:куртку",
    "точка безубыточности": "break_even",
    "сколько осталось до лимита по ндс": "vat_threshold",
    "когда платить налог": "tax_due",
    "налог 6% или 15%": "tax_choice",
    "выгрузка для бухгалтера": "tax as_file",
}
WHAT_IF = {
    "акция −25% на куртку, стоит идти?": "what_if product:куртку price:percent:-25",
    "акция −25% на куртку > а если −15": "what_if product:куртку price:percent:-15",
    "акция −25% на куртку > а 30": "what_if product:куртку price:percent:-30",
    "акция −25% > а если еще поставщик поднимет на 10%": "what_if price:percent:-25 cost:percent:10",
    "если поставщик поднимет цену на 200 рублей": "what_if cost:amount:200",
    "если цену на вазу сделать 1500 вместо 1690": "what_if product:вазу price:to:1500",
    "если сделать скидку 500 рублей": "what_if price:amount:-500",
    "если комиссия вырастет до 30%": "what_if commission:to:30",
    "если озон поднимет комиссию на 2%": "what_if channel:Ozon commission:amount:2",
    "what if I cut the price by 10%": "what_if price:percent:-10",
}
UPKEEP = {
    "какие файлы я загружала": "entries what=file",
    "удали файл за 5 марта": "entries 2026-03-05 action=remove what=file",
    "верни последний файл": "entries action=restore latest=1 what=file",
    "удали orders_nov.csv": "entries action=remove name=orders nov",
    "удали запись про аренду": "entries action=remove name=аренду what=note",
    "список файлов > удали последний": "entries action=remove latest=1",
    "что изменилось?": "changes",
    "что изменилось за февраль": "revenue 2026-02",
    "что изменилось за неделю": "changes",
    "что делать": "todo",
    "за чем ты следишь": "watches",
    "не следи за пледами": "watches action=remove name=пледами",
    "предупреди, если конкурент снизит цену": "saying text=questions:cannot.watch",
    "скажи, когда платить налог": "tax_due",
    "напиши выручку, если убрать пледы": "revenue month -product:пледы",
}
WATCHES = {
    "напиши, если выкуп упадёт ниже 40%": "buyout_rate buyout_rate<40",
    "предупреждай, если что-то заканчивается": "stock_days by=product stock_days<=14",
    "если пледов останется меньше 500, дай знать": "stock product:пледов stock<500",
    "сообщи, когда выручка за месяц дойдёт до миллиона": "revenue this_month revenue>=1000000",
    "маякни, если выручка упадёт на 20%": "revenue revenue<-20 compare=previous by_change",
    "скажи, если возвратов станет больше 15%": "return_rate return_rate>15",
    "напиши, если будет штраф на вб": "fines channel:Wildberries fines>0",
    "let me know if buyout falls below 40%": "buyout_rate buyout_rate<40",
}


@pytest.mark.parametrize(("conversation", "asks"), (GOODS | STOCK | MONEY | WHAT_IF | UPKEEP).items())
def test_a_question_becomes_its_ask(conversation, asks):
    assert answered(conversation, BOUTIQUE) == asks


@pytest.mark.parametrize(("message", "watched"), WATCHES.items())
def test_a_wish_to_be_told_is_a_note_that_holds_an_ask(message, watched):
    note = understood(message, BOUTIQUE).note
    assert (note.kind, short([note.watch])) == ("watch", watched)
