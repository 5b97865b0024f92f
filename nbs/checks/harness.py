"""What the fault and cluster checks share: a project in a temporary folder, and processes to start, watch and end."""

import contextlib
import io
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import nbformat
import numpy as np
import psutil
import torch

from nop.cli import main
from nop.paper.report.markup import write_files
from nop.paper.runs.recording import checkpoint_path, execute
from nop.paper.runs.run import Run
from nop.paper.runs.settings import asset

# DANOP trains for long enough to be interrupted, and PNOP-HO diverges.
CHANGES = "[smoke gp_rbf danop]\nepochs = 200\n[smoke gp_rbf pnop-ho]\nlearning_rate = 1e20\n"
SETTINGS = asset("settings.ini").read_text() + CHANGES
EXPERIMENT = "nbs/experiments/gp.ipynb"


def undrawn(name):
    """An experiment notebook without its pictures, which take longer than these runs. The smoke paper draws them."""
    notebook = nbformat.read(asset(name), 4)
    for cell in notebook.cells:
        cell.source = re.sub(r"^(show_|from nop.paper.report.previews).*", "", cell.source, flags=re.M)
    return nbformat.writes(notebook)


@contextlib.contextmanager
def project():
    """Work in an empty folder with those settings and one thread. Yields a function that starts a program there.

    GPUs are hidden, since only a CPU repeats every digit.
    """
    torch.cuda.is_available()  # asked first, so that this process keeps its own for the later tests
    started, threads = [], torch.get_num_threads()

    def start(program, *arguments, cwd=None, env=None):
        with (log := Path(f"{len(started)}.log").resolve()).open("w") as output:
            process = psutil.Popen(
                [Path(sys.executable).with_name(program), *arguments],
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=cwd,
                env=os.environ | (env or {}),
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
            )
        process.output = log.read_text
        started.append(process)
        return process

    hidden = mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), hidden:
        Path("settings.ini").write_text(SETTINGS)
        write_files(Path(), {EXPERIMENT: undrawn(EXPERIMENT)})
        torch.set_num_threads(1)
        try:
            yield start
        finally:
            torch.set_num_threads(threads)
            for process in filter(alive, started):
                for each in (*process.children(recursive=True), process):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        each.kill()
                process.wait()


def paper(only, *options):
    """The arguments of `nop` for some runs on one benchmark, in a single job."""
    return ["paper", "--profile", "smoke", "--jobs", "1", "--only", f"gp_rbf {only}", *options]


def run(model):
    return Run("smoke", "gp_rbf", 0, model)


def call(arguments):
    """Run `nop` in this process. Returns its status, its output and its error lines."""
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(arguments)
    return status, output.getvalue(), errors.getvalue().partition("nop: ")[2].splitlines()


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def until(condition, process=None):
    """Wait for a condition, while `process` lives. The limit only keeps a broken test from hanging."""
    limit = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < limit and (process is None or alive(process)), process and process.output()
        time.sleep(0.05)
    return value


def history(path):
    """The epochs in a checkpoint."""
    return torch.load(io.BytesIO(path.read_bytes()), weights_only=True)["history"]


def freeze(parent, checkpoint, after=0):
    """Suspend the kernel of `parent` once its checkpoint has more than `after` epochs, and return it."""
    until(checkpoint.exists, parent)
    until(lambda: len(history(checkpoint)) > after, parent)
    [kernel] = parent.children()
    kernel.suspend()
    return kernel


def assert_uninterrupted(record):
    """Check a record against the same run, trained here in one go."""

    def untimed(record):
        curves = {name: curve for name, curve in record.curves.items() if "seconds" not in name}
        return replace(record, curves=curves, seconds=0, cpu_seconds=0, machine={})

    assert not checkpoint_path(record.run).exists()
    expected = execute(record.run, "cpu", progress=False)
    checkpoint_path(record.run).unlink()
    assert untimed(record) == untimed(expected)
    np.testing.assert_equal(record.example, expected.example)
