"""The manual names all that there is, and nothing that there is not."""

import io
import re
import shlex
from pathlib import Path

import pytest
from matplotlib.image import imread

import bot.agent
from bot.cli.arguments import parser
from bot.config import Settings
from bot.files.choices import FIELDS
from bot.reports import kinds
from bot.telegram.handlers import COMMANDS
from bot.tools import TOOLS
from scripts.make_readme_example import CHART, EXAMPLE, README, make_example

ROOT = Path(__file__).resolve().parent.parent
PAGES = {path: path.read_text("utf-8") for path in (README, *sorted(ROOT.glob("docs/*.md")))}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def undocumented(names, page="*"):
    text = "".join(text for path, text in PAGES.items() if path.match(f"docs/{page}.md"))
    return [name for name in names if not re.search(f"`{re.escape(name)}[` ]", text)]


def test_every_command_and_option_is_documented():
    commands = next(action.choices for action in parser()._actions if action.dest == "command")
    options = {name for command in commands.values() for name in re.findall(r"--[a-z-]+", command.format_usage())}
    assert len(options) > 10
    assert not undocumented([*(f"polka {name}" for name in commands), *options, *(f"/{name}" for name in COMMANDS)])


def test_every_setting_is_documented():
    assert not undocumented([name.upper() for name in Settings.model_fields], "settings")
    in_the_example = re.findall(r"([A-Z_]+)=", (ROOT / ".env.example").read_text("utf-8"))
    assert {name.lower() for name in in_the_example} <= {*Settings.model_fields}


def test_every_tool_and_its_arguments_are_documented():
    assert not undocumented([*TOOLS, *(name for tool in TOOLS.values() for name in tool.model_fields)], "tools")
    assert not undocumented([name for name, kind in kinds().items() if kind.purpose], "tools")


def test_every_field_of_a_file_is_documented():
    assert not undocumented(FIELDS, "columns")


def test_every_public_name_is_documented():
    assert not undocumented(bot.agent.__all__, "using")


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.+)", PAGES[page], re.M)
    }


@every_page
def test_links_and_pictures_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', PAGES[page]):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


@every_page
def test_the_files_that_a_page_names_exist(page):
    paths = re.findall(r"`((?:bot|scripts|tests|docs)/[\w/.-]*)`", PAGES[page])
    assert [path for path in paths if not (ROOT / path).exists()] == []


@every_page
def test_the_commands_that_a_page_gives_are_accepted(page):
    shell = "".join(re.findall(r"```sh\n(.*?)```", PAGES[page], re.DOTALL)).replace("\\\n", " ")
    for arguments in re.findall(r"(?:^|bin/|\| )polka (.+)", shell, re.M):
        words = shlex.split(arguments, comments=True)
        redirection = next((place for place, word in enumerate(words) if word in ("<", ">", "|", "&&")), None)
        assert parser().parse_args(words[:redirection]).command == words[0]
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text("utf-8"), re.M)
    named = re.findall(r"^make ([a-z-]+)", shell, re.M) + re.findall(r"`make ([a-z-]+)", PAGES[page])
    assert set(named) <= set(targets)


async def test_the_example_in_the_readme_is_current(configure, home):
    """Run scripts/make_readme_example.py if it is not."""
    example = await make_example(home)
    assert EXAMPLE.search(PAGES[README])[0] == example.text
    # Another version of the font renderer moves a few pixels, and another chart moves many.
    kept, drawn = imread(CHART), imread(io.BytesIO(example.chart))
    assert kept.shape == drawn.shape and abs(kept - drawn).mean() < 0.02


def test_the_python_example_runs(configure, capsys):
    exec(re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/using.md"], re.DOTALL)[1], {})
    assert re.fullmatch(r"instant \d+\.\d\d\n", capsys.readouterr().out)
