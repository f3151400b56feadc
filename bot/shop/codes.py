"""Finding goods by a code or a barcode, on whichever channel it is used."""

import polars as pl
from polars import col

from bot.shop.assortment import Assortment, Product
from bot.shop.word_forms import fold, fold_each

_LOOK_ALIKES = str.maketrans("авекмнорстх", "abekmhopctx")


class Codes:
    def __init__(self, goods: Assortment) -> None:
        self._goods = goods
        products = [one for one in goods.products.values() if one.sku]
        by_sku = list(zip(fold_each([one.sku for one in products]), products, strict=True))
        self._of_models = {code: one.id for code, one in by_sku if one.sku != one.name}
        self._named = {code: one for code, one in by_sku if one.sku == one.name}
        codes = goods.listed.unpivot(["sku", "barcode", "platform_id"], index=["variant", "name"], value_name="code")
        codes = codes.filter(col("code") != "", col("code") != col("name"))
        folded = fold_each(codes["code"].to_list())
        self._of_variants = codes.select("variant", code=pl.Series(folded, dtype=pl.String))
        self._known = {*folded} - self._named.keys() | self._of_models.keys()
        self.longest = max(map(len, self._known | self._named.keys()), default=0)

    def variants(self, text: str) -> list[int]:
        """A model's own code stands for all of it."""
        code = next((code for code in _spellings(text) if code in self._known), None)
        if code is None:
            return []
        if code in self._of_models:
            return self._goods.variants_with("product", [self._of_models[code]]).to_list()
        return self._of_variants.filter(col("code") == code)["variant"].unique().sort().to_list()

    def under(self, text: str) -> list[int]:
        """The variants whose codes go on from this one after a separator, as «SH1-2-38» does from «SH1»."""
        starts = (col("code").str.starts_with(code + mark) for code in _spellings(text) for mark in "-_/.")
        return self._of_variants.filter(pl.any_horizontal(starts))["variant"].unique().sort().to_list()

    def named(self, text: str) -> Product | None:
        """The model that has this for its name, and no code besides."""
        return next((self._named[code] for code in _spellings(text) if code in self._named), None)


def _spellings(text: str) -> tuple[str, str]:
    code = fold(text)
    return code, code.translate(_LOOK_ALIKES)
