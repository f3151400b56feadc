import tempfile
from collections import Counter
from pathlib import Path

from scripts.accuracy import check_verdicts, demo_without_a_model, instant_verdicts, items

FAULTS = ("wrong", "left to the model", "right answer rejected", "wrong answer passed")

with tempfile.TemporaryDirectory() as home:
    shop = demo_without_a_model(Path(home))
    verdicts = [*instant_verdicts(items("questions"), shop), *check_verdicts(items("answers"), shop)]
for mark, case in verdicts:
    if mark in FAULTS:
        print(f"{mark}: {case}")
for mark, count in Counter(mark for mark, _ in verdicts).items():
    print(f"| {mark} | {count} |")
