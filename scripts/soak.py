"""The real bot process against stand-ins that fail at random, with kills, imports, removals and alerts."""

import json
import re
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

from bot.ask import Ask, Name
from bot.config import Settings
from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save
from bot.query.query import Threshold
from bot.shop.entries import entries
from scripts.running_bot import API_KEY, environment, start_bot
from tests.shops import NOW, TestShop
from tests.standins.bot_api import OWNER, STRANGER, TOKEN, BotApi, bad_gateway, failure
from tests.standins.model_api import ModelApi, calls, fails, says
from tests.standins.server import drop_connection

HEADER = "order,date,sku,quantity,price\n"
FIRST_ORDER = 10_001
TIME_LIMIT = 1200
REMOVABLE = 10  # files that are there from the start
# Each import sells a new product, and so must be named in an alert.
WATCH = Ask(
    period="this_month",
    leave_out=(Name("product", "A"),),
    by=("product",),
    where=(Threshold("revenue", ">", Decimal(0)),),
)
UNASKED = ("📄", "🔔", "⏳")
TELEGRAM_FAULTS = {
    "429": failure(429, "Too Many Requests: retry after 1", retry_after=1),
    "500": failure(500, "Internal Server Error"),
    "502": bad_gateway,
    "dropped": drop_connection,
}
MODEL_FAULTS = {
    "429": fails(429),
    "503": fails(503),
    "broken": fails(200, "\n\n"),
    "dropped": {"respond": drop_connection},
    "slow": says("", delay=0.7),
    "invented": says("Выручка 123 456 ₽."),
}


class Soak:
    """Question n asks about order n, so an answer tells which question it is for."""

    def __init__(self, home: Path, telegram: BotApi, model: ModelApi, questions: int, seed: int) -> None:
        self.home, self.telegram, self.rng = home, telegram, Random(seed)
        self.numbers = range(FIRST_ORDER, FIRST_ORDER + questions)
        self.events: Counter[str] = Counter()
        self._seldom = max(0.01, 4 / questions)  # so that a short run has imports and removals too
        self.env = environment(home, telegram, model)
        telegram.chaos, model.choose = self._telegram_fault, self._model_step
        self.shop = TestShop(home)
        self.shop.load(HEADER + "".join(f"{number},2026-03-01,A,1,10\n" for number in self.numbers))
        self.shop.load(
            *(self.shop.write(f"spare{n}.csv", f"{HEADER}s{n},2026-03-{n + 2:02},A,1,7\n") for n in range(REMOVABLE))
        )
        with self.shop.snapshot.shop() as shop:
            self.removable = [entry.id for entry in entries(shop.db) if entry.label.startswith("spare")]
        save(self.shop.snapshot, NOW, "a watch", GivenFacts(stated={"watch:soak": json.dumps(WATCH.as_json())}))

    def _telegram_fault(self, method: str) -> Any:
        if self.rng.random() < 0.04:
            self.events[f"Telegram fault: {(name := self.rng.choice(list(TELEGRAM_FAULTS)))}"] += 1
            return TELEGRAM_FAULTS[name]
        return None

    def _model_step(self, body: dict[str, Any]) -> Any:
        if self.rng.random() < 0.1:
            self.events[f"model fault: {(name := self.rng.choice(list(MODEL_FAULTS)))}"] += 1
            return MODEL_FAULTS[name]
        asked = max(place for place, message in enumerate(body["messages"]) if "Растолкуй" in message["content"])
        number = re.findall(r"заказ (\d+)", body["messages"][asked]["content"])[0]
        has_result = any(message["role"] == "tool" for message in body["messages"][asked:])
        return says(f"Заказ № {number} доставлен.") if has_result else calls(("get_orders", {"number": number}))

    def _answers(self) -> list[str]:
        return [text for text in self.telegram.texts() if not text.startswith(UNASKED) and not _is_of_a_removal(text)]

    def _alerted(self) -> int:
        """Products that an alert named, or counted as left off."""
        alerts = "\n".join(dict.fromkeys(text for text in self.telegram.texts() if text.startswith("🔔")))
        return len(set(re.findall(r"NEW\d+", alerts))) + sum(map(int, re.findall(r"ваши условия — (\d+)", alerts)))

    def run(self) -> int:
        """Returns the bot's exit status after SIGTERM."""
        process, deadline = start_bot(self.env), time.monotonic() + TIME_LIMIT
        (inbox := self.home / "data/inbox").mkdir()
        today = datetime.now(Settings.model_fields["timezone"].default).date()
        try:
            for asked, number in enumerate(self.numbers):
                self.telegram.write(f"Растолкуй заказ {number}" if self.rng.random() < 0.3 else f"заказ {number}")
                for _ in range(5):
                    self.telegram.write("/start", sender=STRANGER)
                    self.events["strangers' messages"] += 1
                if self.rng.random() < self._seldom:
                    # Today's, since an import that changes a closed month waits for the owner's yes.
                    (inbox / f"{number}.csv").write_text(f"{HEADER}x{number},{today},NEW{number},1,5\n")
                    self.events["imports"] += 1
                if self.removable and self.rng.random() < self._seldom:
                    self.telegram.press(f"remove::{self.removable.pop()}")
                    self.events["removals"] += 1
                if self.rng.random() < 0.012:
                    time.sleep(self.rng.random() / 20)
                    process.kill()
                    process.wait()
                    process = start_bot(self.env)
                    self.events["kills"] += 1
                while len(self._answers()) < asked - 10 and time.monotonic() < deadline:
                    time.sleep(0.005)
            self.telegram.write("/reset")
            while time.monotonic() < deadline and (any(inbox.iterdir()) or "забыт" not in self._answers()[-1]):
                time.sleep(0.1)
            deadline = min(deadline, time.monotonic() + 60)
            while time.monotonic() < deadline and self._alerted() < self.events["imports"]:
                time.sleep(0.1)
            process.terminate()
            return process.wait(30)
        finally:
            process.kill()

    def findings(self) -> tuple[dict[str, int], dict[str, int]]:
        """What must be zero, and what merely happened."""
        texts = self._answers()[:-1]
        numbered = [int(found[1]) for text in texts if (found := re.search(r"№ (\d+)", text))]
        answered = [number for number, _ in groupby(numbered)]
        in_words = len(texts) - len(numbered)  # a failure, told as one, names no order
        logs = "".join(path.read_text() for path in (*self.home.glob("logs/*"), self.home / "screen.txt"))
        faults = {
            "lost": max(0, len(self.numbers) - len(set(answered)) - in_words),
            "out of order": sum(number != place for number, place in zip(answered, sorted(answered), strict=True)),
            "invented figures shown": sum("123" in text.partition("№")[0] for text in texts),
            "words to strangers": sum(str(r.get("chat_id", OWNER)) != str(OWNER) for r in self.telegram.requests),
            "secrets in logs": logs.count(TOKEN.partition(":")[2]) + logs.count(API_KEY),
            "tracebacks on the screen": (self.home / "screen.txt").read_text().count("Traceback"),
            "imports lost": self.events["imports"] - self._orders("x"),
            "removals lost": self._orders("s") - len(self.removable),
            "other orders lost": len(self.numbers) - self._orders("[0-9]"),
            "alerts lost": max(0, self.events["imports"] - self._alerted()),
        }
        counts = {
            "answered": len(set(answered)),
            "told of a failure": in_words,
            "answered twice": len(numbered) - len(answered),
        }
        return faults, {"questions": len(self.numbers), **counts, **dict(sorted(self.events.items()))}

    def _orders(self, first_letter: str) -> int:
        with self.shop.snapshot.shop() as shop:
            return int(
                shop.db.execute("SELECT count(*) FROM orders WHERE number GLOB ?", (f"{first_letter}*",)).fetchone()[0]
            )


def _is_of_a_removal(text: str) -> bool:
    """A tap that a kill repeats is told that its entry is removed already."""
    return "spare" in text or "уже убрана" in text


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, closing(BotApi()) as telegram, closing(ModelApi()) as model:
        soak = Soak(Path(home), telegram, model, options.questions, options.seed)
        status = soak.run()
        faults, counts = soak.findings()
    for name, count in (counts | faults | {"exit status after SIGTERM": status}).items():
        print(f"| {name} | {count} |")
    return int(any(faults.values()) or status != 0)


if __name__ == "__main__":
    sys.exit(main())
