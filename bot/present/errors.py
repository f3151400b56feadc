"""Why a question could not be run, in the owner's words."""

from bot.shop.errors import ToolError
from bot.words.wording import Wording, paragraphs


def error_text(error: ToolError, say: Wording) -> str:
    details = error.details
    if error.code == "ambiguous":
        found = details["candidates"]
        names = [f"{item['name']} ({item['sku']})" if "sku" in item else say.channel(item["name"]) for item in found]
        more = details["matches"] - len(found)
        lines = [say("answers.error.ambiguous", **details), *(f"{n}. {name}" for n, name in enumerate(names, 1))]
        return paragraphs([*lines, say("answers.error.more", count=more) if more else ""])
    if error.code == "unknown":
        names = [] if details["what"] == "weekday" else list(map(say.channel, details.get("known", ())))
        known = say("answers.error.known", names=", ".join(names)) if names else ""
        texts = "stock.not_made_in" if "of" in details else "answers.error.unknown"
        return paragraphs([say(f"{texts}.{details['what']}", **details), known])
    if error.code == "unavailable":
        reason = details["reason"]
        return say("answers.error.no_price", **details) if reason == "no_price" else say(f"failures.{reason}")
    if error.code in ("invalid_quantity", "unlinked"):
        return say(f"answers.error.{error.code}")
    return say("answers.error.period" if details.get("what") == "period" else "answers.error.other")
