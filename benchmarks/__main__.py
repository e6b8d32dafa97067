"""Each benchmark has a process of its own, so that none inherits another's memory, and a failure ends only one."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

import benchmarks

known = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
names = sys.argv[1:] or known
if unknown := [name for name in names if name not in known]:
    sys.exit(f"There is no benchmark called {unknown[0]}. There are: {', '.join(known)}.")

if len(names) > 1:
    failed = [name for name in names if subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode]
    sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)

module = importlib.import_module(f"benchmarks.{names[0]}")
print(f"\n{names[0]}: {module.__doc__.splitlines()[0]}", flush=True)
try:
    module.main()
except pytest.skip.Exception as missing:  # as the tests' servers say that this machine lacks a program
    print(f"  {missing}")
