"""Polka: a Telegram analyst for a small online shop. The public interface is `bot.agent`."""
