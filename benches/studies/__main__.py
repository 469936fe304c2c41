"""Runs one comparison of accuracy and prints its Markdown tables."""

import argparse
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

if __name__ == "__main__":
    names = [name for _, name, _ in iter_modules([str(Path(__file__).parent)]) if name[0] != "_"]
    parser = argparse.ArgumentParser(prog="benches.studies", description=__doc__)
    parser.add_argument("name", choices=names)
    parser.add_argument("--data", type=Path, help="a folder with tables/*.arff and fcps/*.csv")
    arguments = parser.parse_args()
    import_module(f"benches.studies.{arguments.name}").main(arguments.data)
