"""Play, pause, step and scrub through the steps of an algorithm."""

from collections.abc import Callable

import ipywidgets

from efviz.widgets.parts import box, button, part


class Player:
    """The browser's ticks drive it, so it builds no backlog and rests in a hidden tab."""

    def __init__(self, label: str, go_to: Callable[[int], None]) -> None:
        """`go_to(step)` must draw that step, and then call `display`."""
        self._go_to = go_to
        self._step = self._last = 0
        self._showing = False
        self.playing = False
        self.progress: float | None = None
        """How far the way to the next step is done, or None at rest."""
        self._back = button("◂ Back", self.back)
        self._play = button("Play", self.toggle, "efviz-primary", "efviz-play")
        self._forward = button("Step ▸", self.forward)
        self.scrubber = part(ipywidgets.IntSlider, description=label)
        self.scrubber.observe(self._scrubbed, "value")
        self.widget = box("efviz-player", self._back, self._play, self._forward, self.scrubber)

    def display(self, step: int, last: int) -> None:
        self._step, self._last, self._showing = step, last, True
        if step >= last:
            self.stop()
        try:
            # A slider with no range breaks in the browser.
            self.scrubber.max = max(last, 1)
            self.scrubber.value = step
            self.scrubber.disabled = last == 0
        finally:
            self._showing = False
        self._play.description = "Pause" if self.playing else "Play"

    def stop(self) -> None:
        self.playing, self.progress = False, None

    def toggle(self) -> None:
        if self.playing:
            self._rest_at(self._step)
        else:
            self.playing, self.progress = True, 0.0
            self._go_to(0 if self._step >= self._last else self._step)

    def forward(self) -> None:
        """Start the next step. One that is under way lands first."""
        under_way = self.progress is not None
        self.playing, self.progress = False, 0.0
        self._go_to(self._step + under_way)

    def back(self) -> None:
        self._rest_at(max(0, self._step - 1))

    def land(self) -> None:
        """Finish the step that is under way at once."""
        if self.progress is not None:
            self.progress = 0.0 if self.playing else None
            self._go_to(self._step + 1)

    def advance(self, share_of_step: float) -> None:
        if self.progress is not None:
            self.progress += share_of_step
            if self.progress >= 1:
                self.land()

    def _scrubbed(self, _change: object) -> None:
        if not self._showing:
            self._rest_at(self.scrubber.value)

    def _rest_at(self, step: int) -> None:
        self.stop()
        self._go_to(step)
