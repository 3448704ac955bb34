"""An SVG badge with the run's verdict."""

from harness.reports.overview import Tone, overview_of
from harness.reports.templates import TEMPLATES
from harness.results.model import Run

COLOURS = {
    Tone.NEWS: "#c62f3e",
    Tone.INCOMPLETE: "#a35c00",
    Tone.NEUTRAL: "#66707d",
    Tone.QUIET: "#1f7a45",
}


def render_badge(run: Run) -> str:
    overview = overview_of(run)
    template = TEMPLATES.get_template("badge.svg.jinja")
    return template.render(label=overview.label, colour=COLOURS[overview.tone])
