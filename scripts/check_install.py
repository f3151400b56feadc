"""Builds the wheel, installs it in a new environment, and uses it from an empty folder with no settings."""

import os
import socket
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    """With an argument, such as git+file:///…, installs that instead of the wheel."""
    with tempfile.TemporaryDirectory() as name, socket.socket() as nobody:
        folder = Path(name)
        pip = [sys.executable, "-m", "pip", "--quiet"]
        if not (source := sys.argv[1:]):
            subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
            source = [str(wheel) for wheel in folder.glob("*.whl")]
        venv.create(folder / "env")
        programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        target = ["--python", programs / Path(sys.executable).name]
        subprocess.run([*pip, *target, "install", "--constraint", ROOT / "constraints.txt", *source], check=True)
        # A port that is bound and not listening: the check must not depend on a model that happens to run here.
        nobody.bind(("127.0.0.1", 0))
        (empty := folder / "empty").mkdir()
        env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        env |= {"LLM_BASE_URL": f"http://127.0.0.1:{nobody.getsockname()[1]}"}
        env |= {"POLKA_HOME": str(folder / "home")} if os.name == "nt" else {"HOME": str(folder)}
        for arguments, expected in (
            (["ask", "Сколько стоит A и две B?"], "280"),
            (["ask", "топ товаров", "--chart", "top.png"], "демо"),
            (["eval", "--instant"], "из 15"),
        ):
            done = subprocess.run(
                [programs / "polka", *arguments], cwd=empty, env=env, capture_output=True, check=False
            )
            if done.returncode or expected not in done.stdout.decode():
                sys.exit(f"polka {arguments[0]} failed:\n{(done.stdout + done.stderr).decode()}")
    print("The installed package answers, draws, and finds its questions.")


if __name__ == "__main__":
    main()
