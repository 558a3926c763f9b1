"""Runs Berth's programs, which are in the folder `bin` beside this file."""

import os
import signal
import sys


def launch(name: str) -> None:
    """Replace this process with the program `name`."""
    program = os.path.join(os.path.dirname(__file__), "bin", name)
    # Only what was installed puts `berth` on the person's PATH. This is where uvx unpacks.
    if "/archive-v" in os.path.realpath(program):
        os.environ.setdefault("BERTH_COMMAND", "uvx --from berth-mcp berth")
    # Python ignores this signal, and a program would inherit that.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execv(program, [program, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"error: Cannot run {program}: {error.strerror}. Install berth-mcp again.")


def berth() -> None:
    """Run the operator's command."""
    launch("berth")


def do() -> None:
    """Run one tool from a shell."""
    launch("berth-do")


def mcp() -> None:
    """Run the MCP server."""
    launch("berth-mcp")
