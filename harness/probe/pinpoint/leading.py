"""The first release's part of a run side by side: it runs only as far as the second asks."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from .calls import Call, Calls
from .messages import problem_of, receive, send
from .side import Side
from .values import as_numpy


class Watcher(Calls):
    def __init__(self, task: dict[str, Any], tell: Callable[..., None]) -> None:
        super().__init__(task, tell)
        self._questions, self._answers = task["pipes"]
        self._side = Side(self.root)
        self._wanted: int | None = None

    def on_call(self, call: Call) -> list[Any]:
        if self._wanted is None:
            self._serve()
        if self.count != self._wanted:
            return call.run()
        call.keep_inputs()
        outputs = call.run()
        with self.aside():
            self._side.stand_at(call, outputs)
            shown = call.key, list(map(as_numpy, call.args)), list(map(as_numpy, outputs))
            send(self._answers, (shown, ""))
            del shown
            self._serve()
            self._side.stand_at(call, [])
        return outputs

    def _serve(self) -> None:
        """Answers questions until one asks for a later call."""
        while True:
            try:
                method, args = receive(self._questions)
            except EOFError:
                # Nothing more is wanted of this run.
                os._exit(0)
            if method == "go_to":
                [self._wanted] = args
                return
            try:
                answer = getattr(self._side, method)(*args), ""
            except Exception as error:
                answer = None, problem_of(error)
            send(self._answers, answer)

    def finish(self) -> None:
        self._answers.close()
