import pytest

from bot.understand import Understood


@pytest.fixture
def unsure(monkeypatch):
    """Makes every question an unsure one with these readings, whatever the classifier would have said."""

    def between(*candidates):
        understood = Understood(candidates=list(candidates), wording="a wording")
        monkeypatch.setattr("bot.answering.open_question.understand", lambda *given: understood)

    return between
