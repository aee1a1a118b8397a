"""The command ends tidily, and writes text that any terminal can take."""

import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from core import Simulation, check, effective_size, simulate
from core.models.forward import path
from core.terminal import printable
from launcher.process import exit_status

ROOT = Path(__file__).resolve().parents[2]
PRINTING = "from launcher.process import *; sys.exit(exit_status(lambda: print('a') or 0))"


def printing_to(stream):
    done = subprocess.run(
        [sys.executable, "-c", PRINTING], cwd=ROOT, stdout=stream, stderr=subprocess.PIPE, text=True
    )
    return done.returncode, done.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has another error for it")
def test_a_closed_pipe_ends_it_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as stream:
        assert printing_to(stream) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no always-full device")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as stream:
        status, said = printing_to(stream)
    assert (status, len(said.splitlines())) == (1, 1)
    assert os.strerror(errno.ENOSPC) in said


def test_ctrl_c_is_known_in_whatever_error_a_library_makes_of_it(capsys):
    def importing():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None

    assert exit_status(importing) == 130
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no timer signal")
def test_a_signal_inside_the_kernel_arrives_as_itself(monkeypatch):
    frame, search = simulate(Simulation(rows=400, candidates=100)).frame, path.search
    check(frame, "y", ["x1"])

    def interrupted(*arguments):
        if len(arguments[7]) > 100:  # the rows left out
            signal.setitimer(signal.ITIMER_VIRTUAL, 1e-4)
        return search(*arguments)

    monkeypatch.setattr(path, "search", interrupted)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            check(frame, "y")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_results_print_in_a_windows_code_page(monkeypatch):
    frame = simulate(Simulation(rows=60, candidates=3)).frame
    frame = frame.assign(y=-frame["y"]).rename(columns={"y": "größe\x1b[2J中"})
    report = check(frame, "größe\x1b[2J中")
    minus_signs = str(report).count("−")
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    print(report, effective_size(frame, "größe\x1b[2J中"), flush=True)
    text = stream.buffer.getvalue().decode("cp1252")
    assert minus_signs and text.count("-") >= minus_signs
    assert "größe\\ufffd[2J\\u4e2d" in text
    assert printable("−1 ≤ x₁") == "-1 <= x1"
