"""Time readalike beside its peers, and print the table that docs/speed.md holds."""

import argparse
import pkgutil
from importlib import import_module

import benchmarks


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def main() -> None:
    areas = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(areas)} (default: all)")
    chosen = parser.parse_args().areas or areas
    print("| job | readalike | peer | peer's time | times as fast |\n|---|---|---|---|---|")
    for area in chosen:
        for timing in import_module(f"benchmarks.{area}").measure():
            other = timing.peer_seconds
            against = f"{duration(other)} | {other / timing.seconds:.2f}" if other else " | "
            print(f"| {timing.job} | {duration(timing.seconds)} | {timing.peer} | {against} |", flush=True)


if __name__ == "__main__":
    main()
