"""The same as `polka eval`."""

import sys

from bot.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["eval", *sys.argv[1:]]))
