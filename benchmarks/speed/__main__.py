"""Run the speed benchmarks, all of them or the parts named: python -m benchmarks.speed [PART …]."""

import argparse
import os
import runpy
import sys
import time

PARTS = ("engine", "logistic", "shapes", "files", "dashboard", "first_start", "classroom")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parts = parser.parse_args().parts
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
del sys.argv[1:]
for part in parts or PARTS:
    began = time.perf_counter()
    runpy.run_module(f"{__package__}.{part}", run_name="__main__")
    print(f"\n({part} took {time.perf_counter() - began:.0f} s)", flush=True)
