from bot.ask import Ask
from bot.understand import Candidate


def reading(metric, likelihood, **doubts):
    """Of a question about February."""
    return Candidate((Ask(metrics=(metric,), period="2026-02"),), metric, likelihood, **doubts)


PROFIT, REVENUE = reading("profit", 0.5), reading("revenue", 0.2)
REFUNDS, DISCOUNTS = reading("refunds", 0.1), reading("discounts", 0.05)
