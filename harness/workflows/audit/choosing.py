"""From all that is said of a package, its one version or why it has none; and the backend."""

import re
from collections.abc import Sequence

from packaging.version import Version

from harness.workflows.audit.notes import Unread, Why
from harness.workflows.audit.pins import Form, Need, Pin


def choose(pins: Sequence[Pin], *, is_needed: bool = False) -> Pin | Unread:
    """The pin that decides, among one package's pins that hold here.

    `is_needed` says that another package installs it, so that a constraint is enough.
    """
    name = pins[0].name
    if not is_needed and all(pin.need is Need.CONSTRAINT for pin in pins):
        return Unread(name, Why.CONSTRAINED, tuple(pins))
    pins = [pin for pin in pins if pin.need is Need.OVERRIDE] or pins
    firm = [pin for pin in pins if pin.need is not Need.OPTIONAL]
    deciding = _definite(firm) or _definite(pins)
    exact = [pin for pin in deciding if pin.form is Form.EXACT]
    if not exact:
        is_link = any(pin.form is Form.LINK for pin in deciding)
        return Unread(name, Why.LINK if is_link else Why.RANGE, tuple(deciding or pins))
    chosen = exact[0]
    if against := [pin for pin in (*deciding, *firm) if not pin.admits(chosen.text)]:
        return Unread(name, Why.SEVERAL, (chosen, *against))
    if early := [pin for pin in exact if Version(pin.text).is_prerelease]:
        return Unread(name, Why.PRERELEASE, tuple(early))
    return chosen


def first_say(statements: Sequence[Sequence[Pin]]) -> Sequence[Pin]:
    """Of what each file of a folder says of one package, the first that is more than a range."""
    for pins in statements:
        if _definite(pins) and any(pin.need is not Need.CONSTRAINT for pin in pins):
            return pins
    return [pin for pins in statements for pin in pins]


def backend_of(pins: Sequence[Pin], others: Sequence[Pin] = ()) -> str:
    """`cpu`, `gpu` or `tpu`. Empty where only an extra, or one of `others`, has an accelerator."""
    firm = {_accelerator(pin) for pin in pins if pin.need is Need.REQUIRED} - {""}
    if len(firm) == 1:
        return firm.pop()
    asked = [pin for pin in (*pins, *others) if pin.need is not Need.CONSTRAINT]
    return "" if any(map(_accelerator, asked)) else "cpu"


def _definite(pins: Sequence[Pin]) -> list[Pin]:
    return [pin for pin in pins if pin.form is not Form.RANGE]


def _accelerator(pin: Pin) -> str:
    words = pin.name if pin.name.startswith(("jax-", "libtpu")) else ""
    if pin.name in ("jax", "jaxlib"):
        words = " ".join([*pin.extras, pin.text.partition("+")[2], pin.build]).lower()
    if re.search(r"(?<![a-z])(cuda|rocm|metal|gpu)(?![a-z])", words):
        return "gpu"
    return "tpu" if re.search(r"\b(lib)?tpu\b", words) else ""
