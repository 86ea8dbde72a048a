"""Shows on standard error that a long build is going on."""

import sys
import time

FIRST_DRAWN = 0.5
REDRAWN_EVERY = 0.1
FIRST_LOGGED = 5.0
LOGGED_EVERY = 15.0


class Progress:
    """One line that is redrawn in a terminal or a notebook, and a few whole lines in a log."""

    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.start = time.monotonic()
        self.stream = sys.stderr
        self.redraws = bool(self.stream) and (self.stream.isatty() or "ipykernel" in sys.modules)
        self.due = FIRST_DRAWN if self.redraws else FIRST_LOGGED
        self.width = 0

    def show(self, activity: str, fraction: float = -1) -> None:
        elapsed = time.monotonic() - self.start
        if elapsed < self.due or not self.stream:
            return
        self.due = elapsed + (REDRAWN_EVERY if self.redraws else LOGGED_EVERY)
        share = f" {fraction:.0%}" if fraction >= 0 else ""
        line = f"onnxcc: {self.subject}: {activity}{share} ({elapsed:.0f} s)"
        self.write(f"\r{line:{self.width}}" if self.redraws else f"{line}\n")
        self.width = len(line)

    def finish(self) -> None:
        if self.redraws and self.width:
            self.write(f"\r{'':{self.width}}\r")
        self.width = 0

    def write(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()
