"""Settings, and the home folder that holds `.env`, `data/` and `logs/`."""

import os
import re
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from dotenv import dotenv_values, set_key
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Language = Literal["ru", "en"]
ToolMode = Literal["native", "json"]
ProviderName = Literal["ollama", "local", "deepseek", "openai", "anthropic"]


class Provider(NamedTuple):
    url: str
    model: str
    is_local: bool


DEFAULT_MODEL = "qwen3:4b-instruct-2507-q4_K_M"
PROVIDERS: dict[ProviderName, Provider] = {
    "ollama": Provider("http://127.0.0.1:11434/v1", DEFAULT_MODEL, is_local=True),
    "local": Provider("http://127.0.0.1:8080/v1", DEFAULT_MODEL, is_local=True),
    "deepseek": Provider("https://api.deepseek.com", "deepseek-flash", is_local=False),
    "openai": Provider("https://api.openai.com/v1", "", is_local=False),
    "anthropic": Provider("https://api.anthropic.com", "", is_local=False),
}


class Tax(NamedTuple):
    base: Literal["income", "profit"]
    percent: Decimal

    @property
    def is_of_the_self_employed(self) -> bool:
        """By its rate. A region's lowered УСН may have the same, which is far rarer."""
        return self.base == "income" and self.percent == 4


class SettingsError(Exception):
    """Names the wrong settings and never their values, which may be secrets."""

    def __init__(self, *names: str) -> None:
        super().__init__(", ".join(names))
        self.names = names


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _zone(value: object) -> object:
    if not isinstance(value, str):
        return value
    name = value.strip()
    if name[:1].islower() or name.isupper():
        return next((known for known in available_timezones() if known.lower() == name.lower()), name)
    return name


def _secret(value: SecretStr) -> SecretStr:
    text = value.get_secret_value().strip()
    # HTTP clients quote a header that they cannot send, and so would write the key to the log.
    if not re.fullmatch(r"[!-~]*", text):
        raise ValueError("not printable ASCII")
    return SecretStr(text)


def _address(value: str) -> str:
    parts = urlsplit(value.strip())
    if value and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
        raise ValueError("not an HTTP address")
    return value.strip().rstrip("/")


def _proxy(value: SecretStr) -> SecretStr:
    parts = urlsplit(value.get_secret_value())
    if value and (parts.scheme not in ("http", "socks4", "socks5") or not parts.hostname or not parts.port):
        raise ValueError("not a proxy address")
    return value


def _digest_time(value: object) -> object:
    if not isinstance(value, str):
        return value
    return None if _folded(value) == "off" else datetime.strptime(value.strip().replace(".", ":"), "%H:%M").time()


def _tax(value: object) -> object:
    if not isinstance(value, str) or not value:
        return value or None
    found = re.fullmatch(r"(income|profit)\s*:\s*(\d\d?(?:[.,]\d\d?)?)\s*%?", value.strip().lower())
    if not found:
        raise ValueError("not a tax")
    return found[1], Decimal(found[2].replace(",", "."))


def _percent(value: object) -> object:
    return value.replace(",", ".").strip(" %") if isinstance(value, str) else value


Secret = Annotated[SecretStr, AfterValidator(_secret)]
Address = Annotated[str, AfterValidator(_address)]
Switch = Annotated[bool, BeforeValidator(_folded)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", hide_input_in_errors=True, frozen=True
    )

    polka_home: Path
    telegram_bot_token: Secret = SecretStr("")
    owner_telegram_id: int | None = Field(default=None, gt=0)
    telegram_api_url: Address = ""
    telegram_proxy: Annotated[Secret, AfterValidator(_proxy)] = SecretStr("")
    llm_provider: Annotated[ProviderName, BeforeValidator(_folded)] = "ollama"
    llm_model: str = ""
    llm_base_url: Address = ""
    llm_api_key: Secret = SecretStr("")
    deepseek_api_key: Secret = SecretStr("")
    openai_api_key: Secret = SecretStr("")
    anthropic_api_key: Secret = SecretStr("")
    llm_thinking: Switch = False
    llm_strict_tools: Switch = False
    llm_tool_mode: Annotated[ToolMode | None, BeforeValidator(_folded)] = None
    answer_timeout: float = Field(default=180, gt=0, allow_inf_nan=False)
    instant_answers: Switch = True
    shop_db: Path | None = None
    analytics_db: Path | None = None
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = ZoneInfo("Europe/Moscow")
    bot_language: Annotated[Language, BeforeValidator(_folded)] = "ru"
    digest_at: Annotated[time | None, BeforeValidator(_digest_time)] = time(9)
    whisper_model: str = "small"
    tax: Annotated[Tax | None, NoDecode, BeforeValidator(_tax)] = None
    vat: Annotated[Decimal, BeforeValidator(_percent)] = Field(default=Decimal(0), ge=0, lt=100)
    lead_days: int = Field(default=14, ge=0, le=3650)
    cover_days: int = Field(default=30, ge=0, le=3650)

    @property
    def data_dir(self) -> Path:
        return self.polka_home / "data"

    @property
    def logs_dir(self) -> Path:
        return self.polka_home / "logs"

    @property
    def shop_path(self) -> Path:
        return self.polka_home / (self.shop_db or Path("data/shop.db")).expanduser()

    @property
    def analytics_path(self) -> Path:
        return self.polka_home / (self.analytics_db or Path("data/analytics.db")).expanduser()

    @property
    def model_name(self) -> str:
        return self.llm_model.strip() or PROVIDERS[self.llm_provider].model

    @property
    def model_url(self) -> str:
        url = self.llm_base_url or PROVIDERS[self.llm_provider].url
        if self.llm_provider == "ollama" and not url.endswith("/v1"):
            return f"{url}/v1"
        if self.llm_provider == "anthropic":
            return url.removesuffix("/v1")
        if self.llm_provider == "deepseek" and self.llm_strict_tools:
            return url.removesuffix("/v1").removesuffix("/beta") + "/beta"
        return url

    @property
    def model_key(self) -> str:
        """A provider's own variable is read for that provider alone, so no key goes to a stranger."""
        own = {"deepseek": self.deepseek_api_key, "openai": self.openai_api_key, "anthropic": self.anthropic_api_key}
        return (self.llm_api_key or own.get(self.llm_provider, SecretStr(""))).get_secret_value()

    def secrets(self) -> list[str]:
        values = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        addresses = (self.telegram_proxy.get_secret_value(), self.telegram_api_url, self.llm_base_url)
        token_tail = self.telegram_bot_token.get_secret_value().partition(":")[2]
        return [text for text in (*values, token_tail, *(urlsplit(url).password for url in addresses)) if text]


def find_home() -> Path:
    if named := os.environ.get("POLKA_HOME"):
        return Path(named).expanduser().resolve()
    # Other projects have a `.env` too, so one counts only if it holds a setting that is Polka's alone.
    own = re.compile(rb"POLKA|OWNER_TELEGRAM_ID|SHOP_DB|LLM_PROVIDER|INSTANT_ANSWERS|BOT_LANGUAGE|DIGEST_AT", re.I)
    files = (Path.cwd() / name for name in (".env", ".env.example"))
    if any(file.is_file() and own.search(file.read_bytes()) for file in files):
        return Path.cwd()
    return user_data_path("polka", appauthor=False)


def _check_lines(file: Path) -> None:
    """python-dotenv passes over a line that it cannot parse, and the setting would silently keep its default."""
    if file.is_file():
        with file.open(encoding="utf-8-sig") as lines:
            if any(line.error or (line.key and line.value is None) for line in parse_stream(lines)):
                raise SettingsError("ENV_LINE")


def written_settings(home: Path) -> dict[str, str]:
    """Those that `.env` gives a value, by their names in upper case."""
    return {name.upper(): value for name, value in dotenv_values(home / ".env", encoding="utf-8-sig").items() if value}


def save_settings(home: Path, values: dict[str, str]) -> None:
    """Other lines of `.env` stay as they are."""
    file = home / ".env"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.chmod(0o600)
    for name, value in values.items():
        set_key(file, name.upper(), value, quote_mode="auto")


def load_settings(**overrides: object) -> Settings:
    """Reads the environment, then the home folder's `.env`. Overrides are named as the settings, in lower case."""
    home = Path(str(overrides.pop("polka_home", None) or find_home()))
    try:
        _check_lines(home / ".env")
        return Settings(_env_file=home / ".env", polka_home=home, **overrides)  # type: ignore[arg-type]
    except ValidationError as error:
        raise SettingsError(*dict.fromkeys(str(fault["loc"][0]).upper() for fault in error.errors())) from None
    except (UnicodeError, OSError):
        raise SettingsError("ENV_FILE") from None
