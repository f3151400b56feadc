"""The exports of shop platforms, a file for each. A new one declares a Layout and joins this list."""

from bot.files.goods.platforms import LAYOUTS as OF_GOODS
from bot.files.platforms import (
    amazon,
    by_product,
    ebay,
    etsy,
    ozon,
    shopify,
    tilda,
    wildberries,
    woocommerce,
    yandex_market,
)

PLATFORMS = (
    ozon.POSTINGS,
    ozon.ACCRUALS,
    wildberries.WEEKLY,
    yandex_market.ITEMS,
    yandex_market.SERVICES,
    shopify.ORDERS,
    woocommerce.ADVANCED,
    woocommerce.WEBTOFFEE,
    tilda.LEADS,
    amazon.ORDERS,
    etsy.SOLD_ITEMS,
    ebay.ORDERS,
    *OF_GOODS,
    *by_product.LAYOUTS,
)
