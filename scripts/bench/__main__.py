import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from statistics import median

from bot.agent import Dependencies, load_settings
from scripts.bench.growth import worst_growth
from scripts.bench.processes import PANDAS, bot_memory, run_python
from scripts.bench.queries import against_duckdb, slowest_call
from scripts.bench.shop_files import NOW, write_catalogue, write_shop
from scripts.running_bot import environment
from tests.standins.bot_api import BotApi
from tests.standins.model_api import ModelApi


def row(what: str, ours: float, unit: str, peer: str, goal: str, is_met: bool) -> None:
    shown = f"{ours:.0f}" if ours >= 100 else f"{ours:.3g}"
    print(f"| {what} | {shown} {unit} | {peer} | {goal} | {'met' if is_met else 'missed'} |", flush=True)


def beside(what: str, ours: float, theirs: float, unit: str, peer: str, factor: float) -> None:
    row(
        what,
        ours,
        unit,
        f"{peer}: {theirs:.3g} {unit}",
        f"{ours / theirs:.2f} ×, goal {factor:g} ×",
        ours <= factor * theirs,
    )


def measure(home: Path, orders: int, env: dict[str, str]) -> float:
    """Prints the rows of one shop's size, and returns the seconds of its first import."""
    history, day, views = write_shop(home, orders)
    print(f"\n| {orders:,} orders | Polka | peer | against the goal | |\n| --- | --- | --- | --- | --- |")
    pandas, pandas_memory = run_python("-c", PANDAS, history, home / "pandas.db", env=env)
    first, memory = run_python("-m", "bot", "import", history, env=env)
    beside("first import", first, pandas, "s", "pandas", 3)
    row("its peak memory", memory, "MB", f"pandas: {pandas_memory:.0f} MB", "goal 500 MB", memory <= 500)
    beside("adding a day", run_python("-m", "bot", "import", day, env=env)[0], first, "s", "first import", 0.1)
    run_python("-m", "bot", "import", views, write_catalogue(home), env=env)
    settings = load_settings(polka_home=home, llm_base_url=env["LLM_BASE_URL"], instant_answers=True)
    dependencies = Dependencies(settings, clock=lambda: NOW)
    for (name, pair), factor in zip(against_duckdb(dependencies, [history, day]).items(), (0.5, 2), strict=True):
        beside(f"instant answer: {name}", *pair, "ms", "DuckDB", factor)
    slowest, call, calls = slowest_call(dependencies)
    row(f"slowest of {calls} tool calls: {call}", slowest, "ms", "", "goal 100 ms", slowest <= 100)
    ratio, longest = worst_growth(dependencies)
    row("text readers, 10 × the text", ratio, "×", f"at most {longest:.0f} ms", "linear: about 10 ×", ratio < 20)
    commands = (("-m", "bot", "ask", "--now", NOW.isoformat(), "выручка за год"), ("-c", "import openai"))
    ask, openai = (median(run_python(*command, env=env)[0] for _ in range(7)) for command in commands)
    beside("`polka ask`, whole process", ask, openai, "s", "`import openai`", 1)
    return first


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("--orders", type=int, default=1_000_000, help="the larger shop; the smaller has a tenth")
    parser.add_argument("--questions", type=int, default=10_000, help="for the running bot's memory")
    options, imports = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder, closing(BotApi()) as telegram, closing(ModelApi()) as model:
        for orders in (options.orders // 10, options.orders):
            (home := Path(folder) / str(orders)).mkdir()
            imports.append(measure(home, orders, env := environment(home, telegram, model)))
        beside("first import, 10 × the rows", imports[1], imports[0], "s", "the smaller shop", 12)
        readings = bot_memory(env, telegram, options.questions)
        course = "after each tenth: " + ", ".join(f"{megabytes:.0f}" for megabytes in readings)
        row(
            f"the bot over {options.questions:,} questions",
            max(readings),
            "MB",
            course,
            "goal 300 MB",
            max(readings) <= 300,
        )


main()
