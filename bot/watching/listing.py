"""Findings as a numbered list that fits one message."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.present.downloads import where_to_get
from bot.watching.finding import Finding, Watch
from bot.words.wording import Wording, has_text

MOST, MOST_OF_A_WATCH = 10, 4
_LINE_LENGTH = 300


class Shortlist(NamedTuple):
    shown: list[Finding]
    left_off: Counter[Watch]

    @staticmethod
    def of(findings: Sequence[Finding], most: int = MOST) -> "Shortlist":
        """Fifty sizes that run out must not hide one fine."""
        shown: list[Finding] = []
        left_off: Counter[Watch] = Counter()
        for finding in findings:
            watch = finding.matter.watch
            if len(shown) < most and sum(one.matter.watch == watch for one in shown) < MOST_OF_A_WATCH:
                shown.append(finding)
            else:
                left_off[watch] += 1
        return Shortlist(shown, left_off)

    def lines(self, say: Wording, *, with_advice: bool = False) -> list[str]:
        lines, advised = [], set()
        for place, finding in enumerate(self.shown, 1):
            text, advice = finding.text(say), f"alerts.advice.{finding.wording.partition('.')[0]}"
            text = text if len(text) <= _LINE_LENGTH else f"{text[:_LINE_LENGTH]}…"
            if with_advice and has_text(advice) and advice not in advised:
                text = f"{text} {say(advice)}"
                advised.add(advice)
            lines += [f"{place}. {text}", ""]
        lines += where_to_get("sales", (one.channel for one in self.shown if one.matter.watch == "files"), say)
        if self.left_off:
            kinds = (f"{say(f'alerts.watch.{watch}')} — {count}" for watch, count in self.left_off.items())
            lines.append(say("alerts.more", what=", ".join(kinds)))
        return lines
