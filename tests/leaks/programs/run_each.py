"""run_each.py HOW PACKAGE SCRIPT OUT NAME...: run each named function, and save what it showed.

HOW is `watch` for the leak watcher in PACKAGE, or `checker` for the error of JAX's own checker.
Each function gets a process, forked once the imports are paid for and before JAX starts a thread.
"""

import importlib.util
import json
import os
import sys
import traceback
from pathlib import Path

import jax


def load(name, path):
    spec = importlib.util.spec_from_file_location(name, path)
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def error_of_checker(run, _script):
    try:
        with jax.checking_leaks():
            run()
    except Exception as error:
        return str(error)
    return None


def main(how, package, script, out, *names):
    watch = load("leaks", Path(package, "__init__.py")).watch
    observe = watch if how == "watch" else error_of_checker
    program = load("script", script)
    for name in names:
        if os.fork() == 0:
            try:
                shown = observe(getattr(program, name), script)
                Path(out, f"{name}.json").write_text(json.dumps(shown))
            except BaseException:
                traceback.print_exc()
            os._exit(0)
        os.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
