"""A profit of some of the sales bears only their part of the common charges."""

from tests.desk import table


def test_each_channel_shares_out_its_own_charges(desk):
    sales = ("1,2026-02-10,A,1,1000,Ozon", "2,2026-02-11,B,1,3000,Ozon", "3,2026-02-11,B,1,6000,Site")
    desk.accept(table("order,date,sku,quantity,price,channel", *sales))
    desk.accept(table("sku,cost", "A,400"))
    receipt = desk.accept(table("date,expense,amount,channel", "2026-02-11,Реклама,800,Ozon"))
    assert desk.figures("profit") == {"profit": "400.00"}
    assert "profit from ₽600 to ₽400" in receipt.replace("RUB", "₽")
