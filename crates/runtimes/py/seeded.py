"""Runs a lone script as a program, with `random` seeded: `seeded.py SCRIPT ARGUMENT...`."""

import os
import random
import sys

random.seed(os.environ["HILLTOP_SEED"])
del sys.argv[0]
with open(sys.argv[0], encoding="utf-8") as source:
    code = compile(source.read(), sys.argv[0], "exec")
main = sys.modules["__main__"] = type(sys)("__main__")
main.__file__ = os.path.abspath(sys.argv[0])
exec(code, vars(main))
