"""`polka setup`: from nothing to a first answer in Telegram."""

import asyncio
import secrets
import sys
from argparse import Namespace
from collections.abc import Callable
from getpass import getpass

from bot.agent import Dependencies, answer
from bot.cli.model_advice import advise_on_model
from bot.cli.screen import COULD_NOT, DONE, complain, explain, show
from bot.cli.service import manage
from bot.cli.time_zones import zone_of_city
from bot.config import PROVIDERS, Settings, SettingsError, load_settings, save_settings
from bot.llm.policy import DataPolicyError, assert_data_policy
from bot.llm.protocol import ModelError
from bot.present import examples
from bot.service import this_systems_manager
from bot.service.manager import ServiceTrouble
from bot.telegram.pairing import TelegramTrouble, check_bot, send_text, wait_for_code
from bot.words.wording import Wording, paragraphs

_AGREEING = ("", "да", "д", "yes", "y")
_NO_TAX = "0"
_TAX_BASES = {"1": "income", "2": "profit"}
_USUAL_RATES = {"income": "6", "profit": "15"}


class _Interview:
    """Each answer is validated as the setting that it will become."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.say = settings, Wording(settings.bot_language)
        self.answers: dict[str, str] = {}

    def accept(self, **answers: str) -> None:
        self.settings = load_settings(polka_home=self.settings.polka_home, **self.answers | answers)
        self.answers |= answers

    def save(self) -> None:
        save_settings(self.settings.polka_home, self.answers)

    def ask(self, name: str, default: str, read: Callable[[], str] | None = None) -> None:
        while True:
            typed = read() if read else self.prompt(name, default)
            try:
                if answer := typed.strip() or default:
                    return self.accept(**{name: answer})
            except SettingsError as error:
                complain(explain(error, None, self.say))

    def prompt(self, name: str, default: str) -> str:
        return input(f"{self.say(f'terminal.setup.{name}')} [{default}]: ").strip() or default

    def optional(self, name: str, default: str) -> str:
        """A script that pipes its answers in may end before these."""
        try:
            return self.prompt(name, default)
        except EOFError:
            show()
            return default

    def hidden(self, prompt: str) -> Callable[[], str]:
        text = self.say(f"terminal.setup.{prompt}")
        return lambda: getpass(text) if sys.stdin.isatty() else input(text)


def run(options: Namespace, settings: Settings) -> int:
    interview = _Interview(settings)
    say = interview.say
    try:
        show(say("terminal.setup.intro"))
        owner = _connect_telegram(interview)
        _choose_model(interview)
        _choose_zone(interview)
        _choose_tax(interview)
        interview.save()
        show(say("terminal.setup.saved", file=settings.polka_home / ".env"))
        asyncio.run(_send_first_answer(interview.settings, owner))
    except TelegramTrouble as trouble:
        complain(say(trouble.reason))
        return COULD_NOT
    except EOFError:
        complain(say("terminal.setup.cancelled"))
        return COULD_NOT
    # Last, because the trial is slow, and an owner who stops it must lose nothing.
    _choose_mode(interview)
    if not _offer_the_service(interview):
        show(say("terminal.setup.done"))
    return DONE


def _connect_telegram(interview: _Interview) -> int:
    kept, say = interview.settings.telegram_bot_token.get_secret_value(), interview.say
    while True:
        interview.ask("telegram_bot_token", kept, interview.hidden("token_or_keep" if kept else "token"))
        try:
            name = asyncio.run(check_bot(interview.settings))
            break
        except TelegramTrouble as trouble:
            if not trouble.reason.endswith("token"):
                raise
            complain(say(trouble.reason))
    code = str(10**7 + secrets.randbelow(9 * 10**7))
    show(say("terminal.setup.code", name=name, code=code))
    owner = asyncio.run(wait_for_code(interview.settings, code))
    interview.accept(owner_telegram_id=str(owner))
    show(say("terminal.setup.owner", id=str(owner)))
    return owner


def _choose_model(interview: _Interview) -> None:
    before = interview.settings
    while True:
        show(interview.say("terminal.setup.providers"))
        interview.ask("llm_provider", before.llm_provider)
        provider = PROVIDERS[interview.settings.llm_provider]
        is_same = interview.settings.llm_provider == before.llm_provider
        # Another provider's address and key must not carry over.
        interview.accept(**{} if is_same else {"llm_base_url": "", "llm_api_key": ""})
        interview.ask("llm_model", before.model_name if is_same else provider.model)
        if provider.is_local:
            interview.ask("llm_base_url", interview.settings.model_url)
        else:
            interview.ask("llm_api_key", interview.settings.model_key, interview.hidden("llm_api_key"))
        try:
            return assert_data_policy(interview.settings, Dependencies(interview.settings).snapshot())
        except DataPolicyError as error:
            complain(explain(error, interview.settings, interview.say))


def _choose_zone(interview: _Interview) -> None:
    while True:
        try:
            typed = interview.prompt("timezone", str(interview.settings.timezone))
            return interview.accept(timezone=zone_of_city(typed))
        except SettingsError:
            complain(interview.say("terminal.setup.no_such_zone"))


def _choose_tax(interview: _Interview) -> None:
    say, kept = interview.say, interview.settings.tax
    default = next((number for number, base in _TAX_BASES.items() if kept and kept.base == base), _NO_TAX)
    show(say("terminal.setup.taxes"))
    while (typed := interview.optional("tax_base", default)) not in _TAX_BASES:
        try:
            # Anything else may be the setting itself, such as income:6.
            return interview.accept(tax="" if typed == _NO_TAX else typed)
        except SettingsError:
            complain(say("terminal.setup.no_such_tax"))
    base = _TAX_BASES[typed]
    usual = str(kept.percent) if kept and kept.base == base else _USUAL_RATES[base]
    while True:
        try:
            return interview.accept(tax=f"{base}:{interview.optional('tax_percent', usual)}")
        except SettingsError:
            complain(say("terminal.setup.no_such_rate"))


def _choose_mode(interview: _Interview) -> None:
    try:
        mode = asyncio.run(advise_on_model(interview.settings))
    except ModelError as error:
        return complain(explain(error, interview.settings, interview.say))
    if mode:
        interview.ask("llm_tool_mode", mode, lambda: interview.optional("llm_tool_mode", mode))
        interview.save()
    return None


def _offer_the_service(interview: _Interview) -> bool:
    """Whether the bot now runs. A script that pipes its answers in is not asked."""
    say = interview.say
    try:
        this_systems_manager()
        typed = input(f"{say('upkeep.service.offer')} [{say('upkeep.service.yes')}]: ") if sys.stdin.isatty() else "no"
    except (ServiceTrouble, EOFError):
        return False
    return typed.strip().lower() in _AGREEING and manage("install", interview.settings) == DONE


async def _send_first_answer(settings: Settings, owner: int) -> None:
    dependencies = Dependencies(settings.model_copy(update={"instant_answers": True}))
    say = dependencies.say
    question = examples(say)[0]
    result = await answer(question, [], dependencies)
    await send_text(settings, owner, paragraphs([say("terminal.setup.first_answer"), f"❓ {question}"], result.text))
