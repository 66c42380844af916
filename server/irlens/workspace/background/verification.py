"""One run of LLVM's verifier, beside the checker's own work."""

import subprocess
import threading

from irlens.llvm.verifier import Verdict, ask
from irlens.workspace.background.process import Send


class Verification:
    def __init__(self, data: bytes, llvm_as: str | None, wake: Send) -> None:
        self.verdict: Verdict | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = self._is_taken = False
        threading.Thread(target=self._run, args=(data, llvm_as, wake), daemon=True).start()

    def take_news(self) -> bool:
        """True once, when the verdict has come."""
        is_new = self.verdict is not None and not self._is_taken
        self._is_taken |= is_new
        return is_new

    def cancel(self) -> None:
        self._cancelled = True
        if self._process:
            self._process.kill()

    def _run(self, data: bytes, llvm_as: str | None, wake: Send) -> None:
        self.verdict = ask(data, llvm_as, self._started)
        self._process = None  # It holds on to its input.
        wake(None)

    def _started(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        if self._cancelled:
            process.kill()
