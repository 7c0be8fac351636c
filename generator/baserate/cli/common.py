"""What the commands share."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NoReturn

import click

PATH = click.Path(path_type=Path, readable=False)  # the checks that follow give better messages


GATE_FAILED, REFUSED, CRASHED, INTERRUPTED = 1, 2, 3, 130  # exit statuses


class Refusal(click.ClickException):
    exit_code = REFUSED


class GateFailure(click.ClickException):
    exit_code = GATE_FAILED

    def show(self, file: IO[str] | None = None) -> None:
        for reason in self.message.split("\n"):
            click.echo(f"Failed: {reason}", err=True)


@contextmanager
def own_statuses() -> Iterator[None]:
    """Python and click would exit with 1, the gate's status, for each of these."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        _exit(GATE_FAILED if isinstance(error, GateFailure) else REFUSED)
    except SystemExit as stop:  # from a library, or from a site's own code
        if not stop.code:
            raise
        _exit(REFUSED, "" if isinstance(stop.code, int) else str(stop.code))
    except (KeyboardInterrupt, click.Abort):
        _exit(INTERRUPTED, "\nAborted!")
    except BrokenPipeError:
        _exit(REFUSED, "Error: standard output could not be written: Broken pipe")
    except BaseException:  # a panic in a Rust library is no Exception
        _exit(CRASHED, traceback.format_exc())


def _exit(status: int, message: str = "") -> NoReturn:
    with suppress(OSError):
        click.echo(message, err=True, nl=bool(message))
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # or Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(status)


def print_result(text: str) -> None:
    try:
        click.echo(text, nl=False)
    except OSError as error:
        raise Refusal(f"standard output could not be written: {error.strerror}") from None


def stop_cleanly() -> None:
    """So that a command which is told to stop takes its scratch files with it."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [each for each in stops if signal.getsignal(each) == signal.SIG_DFL]
    for each in stops:
        signal.signal(each, signal.default_int_handler)
    if stops and hasattr(os, "register_at_fork"):
        _spare_forked_workers(stops)


def _spare_forked_workers(stops: list[signal.Signals]) -> None:
    """A scenario's pool ends its workers by a signal, and would wait for one that caught it."""
    unblock = partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, stops)

    def in_child() -> None:
        for each in stops:
            signal.signal(each, signal.SIG_DFL)
        unblock()

    block = partial(signal.pthread_sigmask, signal.SIG_BLOCK, stops)
    os.register_at_fork(before=block, after_in_parent=unblock, after_in_child=in_child)
