"""The Telegram side. aiogram is imported here and nowhere else."""
