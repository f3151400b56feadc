"""The exports of shop platforms, a file for each. A new one declares a Layout and joins this list."""

from bot.importers.platforms import ozon, shopify, wildberries, woocommerce

PLATFORMS = (ozon.POSTINGS, wildberries.WEEKLY, shopify.ORDERS, woocommerce.ADVANCED, woocommerce.WEBTOFFEE)
