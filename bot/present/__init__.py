"""What reports share: phrases, caveats, cells, charts and files. Code writes every figure here."""

from bot.words.wording import Wording


def examples(say: Wording) -> list[str]:
    return say("answers.examples").splitlines()
