import compileall
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import bot
from scripts.bench import answers, backtest, imports, links, processes, reading, sized_goods
from scripts.bench.goals import HEADER, Row
from scripts.running_bot import environment
from tests.standins.bot_api import BotApi
from tests.standins.model_api import ModelApi

PARTS = ("import", "layouts", "awkward", "answers", "listings", "reading", "stock", "links", "backtest", "bot")


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.bench")
    parser.add_argument("--orders", type=int, default=1_000_000)
    parser.add_argument("--questions", type=int, default=2000, help="for the running bot's memory")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files and the imported shop for later runs")
    parser.add_argument("--retail", type=Path, help="Online Retail as CSV or CSV.xz, for the backtest")
    options = parser.parse_args()
    compileall.compile_dir(bot.__path__[0], quiet=1)  # as pip leaves an installed package, and the peers
    with tempfile.TemporaryDirectory() as scratch, closing(BotApi()) as telegram, closing(ModelApi()) as model:
        home = (options.keep or Path(scratch)).absolute() / f"{options.orders}-orders"
        home.mkdir(parents=True, exist_ok=True)
        env = environment(home, telegram, model)
        parts: dict[str, Iterator[Row]] = {
            "import": imports.of_the_shop(home, options.orders, env),
            "layouts": imports.of_other_layouts(home, options.orders, env),
            "awkward": imports.of_awkward_files(Path(scratch), env),
            "answers": answers.measured(home, options.orders, env),
            "listings": answers.of_many_listings(home, options.orders, env),
            "reading": reading.measured(Path(scratch), env),
            "stock": sized_goods.measured(Path(scratch)),
            "links": links.measured(),
            "backtest": backtest.measured(options.retail) if options.retail else iter([backtest.NO_FILE]),
            "bot": processes.of_the_running_bot(env, telegram, options.questions),
        }
        wanted = {*options.only}
        if wanted & {"answers", "bot"} and not (home / "data/shop.db").exists():
            wanted.add("import")
        print(f"{options.orders:,} orders over three years\n\n{HEADER}")
        for row in chain.from_iterable(rows for name, rows in parts.items() if name in wanted):
            print(row, flush=True)


main()
