"""`make bench`: every benchmark in turn, each in a process and an installation of its own."""

import argparse
import subprocess
import sys
from pathlib import Path


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--replay", help="the folder with the replay data")
    parser.add_argument("--sites", help="a folder of unpacked documentation packages")
    parser.add_argument("--model", default="none", help="a folder with the sentence model")
    parser.add_argument("--searxng", metavar="URL", help="a running SearXNG to compare with")
    parser.add_argument("--linkding", metavar="URL", help="as http://NAME:PASSWORD@HOST:PORT")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="such as links or speed")
    given = parser.parse_args(argv)

    model = ["--model", given.model]
    searxng = ["--searxng", given.searxng] if given.searxng else []
    linkding = ["--linkding", given.linkding] if given.linkding else []
    runs = [
        ["links", given.replay, given.sites, *model],
        ["people", given.replay, *model],
        ["simulation", *model],
        ["recommending_scale", *model],
        ["interests", given.sites, *model],
        ["feed", given.sites, *model],
        ["indexing", given.sites],
        ["imports", *linkding],
        ["finding", given.sites, *linkding],
        ["speed", given.sites, *model, "--size", "empty"],
        ["speed", given.sites, *model, "--size", "usual", *searxng],
        ["speed", given.sites, *model, "--size", "tenfold"],
    ]
    if unknown := set(given.only or []) - {name for name, *_ in runs}:
        parser.error(f"there is no benchmark called {min(unknown)}")
    failed = []
    for name, *arguments in runs:
        if given.only and name not in given.only:
            continue
        if None in arguments:
            print(f"\n{name} is left out: it needs --replay or --sites. See docs/benchmarks.md.")
            continue
        print(f"\n{name} {' '.join(arguments)}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
        if subprocess.run(command, cwd=Path(__file__).parents[1], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
