"""Loads simlib and Snakemake once, and forks a process for each call of `fork_client.py`.

Usage: `fork_server.py SOCKET CLIENT`, with the descriptor of a listening socket, and the program
that jobs are to start in place of Python. It ends when its input is closed.
"""

import gc
import importlib
import json
import os
import runpy
import select
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

MODULES = ["simlib.cli", "simlib.pipeline.for_rules", "sklearn.base", "smart_open", "snakemake.cli"]
SCENARIO = "{n: 12, replicates: 2, data: sine, learners: [baseline, ols], schemes: [loo, kfold]}"


def preload(client):
    """Import the libraries, and have them do what they put off until their first use."""
    with patch.object(sys, "executable", client):
        for name in MODULES:
            importlib.import_module(name)

    from snakemake.cli import get_argument_parser

    import simlib
    from simlib.files import outside
    from simlib.pipeline.plan import ScenarioPlan

    get_argument_parser()
    outside._distributions()
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name, "first.yaml")).write_text(SCENARIO)
        assert ScenarioPlan(path, None, path.parent, path.parent).provenance
        simlib.run(path).write(name)


def run(folder, environment, words):
    """Do as `python WORDS` does, for `-c` and `-m`, and return the exit code."""
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    importlib.reload(sys.modules["simlib.pipeline.lock"])  # which notes the working folder
    option, target, *arguments = words[words[0] == "-P" :]
    sys.argv = [option, *arguments]
    try:
        if option == "-c":
            exec(target, {})
        else:
            runpy.run_module(target, run_name="__main__", alter_sys=True)
    except SystemExit as end:
        if not isinstance(end.code, str):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def answer(connection):
    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    code = run(*json.load(connection.makefile()))
    sys.stdout.flush()
    sys.stderr.flush()
    connection.send(bytes([code]))


def serve(listener):
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if not os.fork():
                try:
                    answer(connection)
                finally:
                    os._exit(0)
    with suppress(ChildProcessError):  # so that their processor time counts as the tests'
        while os.wait():
            pass


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # as in a job; each fork would start its own idle threads
    gc.disable()
    preload(sys.argv[2])
    gc.freeze()
    gc.enable()
    serve(socket.socket(fileno=int(sys.argv[1])))
