"""Run the unittest cases of one file and print TAP: tap.py FILE [NAME-PART]..."""

import importlib
import signal
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path


def cases_of(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from cases_of(member)
        else:
            yield member


def run_case(case: unittest.TestCase) -> bool:
    result = unittest.TestResult()
    unittest.TestSuite([case]).run(result)
    name = case.id().split(".", 1)[-1]
    skip = f" # SKIP {result.skipped[0][1]}" if result.skipped else ""
    print(f"ok - {name}{skip}" if result.wasSuccessful() else f"not ok - {name}", flush=True)
    for failed, trace in result.errors + result.failures:
        print(failed, trace, sep="\n", file=sys.stderr)
    return result.wasSuccessful()


def main(path: Path, parts: list[str]) -> int:
    # A script's background job ignores SIGINT, and would pass that on to programs under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.path.insert(0, str(path.resolve().parent))
    suite = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(path.stem))
    cases = [case for case in cases_of(suite) if any(part in case.id() for part in parts or [""])]
    passed = [run_case(case) for case in cases]
    print(f"1..{len(cases)}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
