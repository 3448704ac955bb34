"""Condense the message of JAX's leak checker to a few lines: what leaked, and who holds it."""

import re
from dataclasses import dataclass

_MOST_HOLDERS = 5
_MOST_TRACERS_A_HOLDER = 3
_FIRST_STEPS, _LAST_STEPS = 4, 2
_GAP = " -> ... -> "
# Results keep at most 16 KB, so a message about this long probably ends in the middle of a chain.
_PROBABLY_CUT = 16_000

_HEADER = re.compile(
    r"\s*(?:[\w.]+: )?Leaked (?:trace|sublevel) (?P<trace>.*?)\. Leaked tracer\(s\):"
)
_TRACER_START = re.compile(r"^(?=Traced<|\w*Tracer[<(])", re.MULTILINE)
_AVAL = re.compile(r"\b([a-z]+\d+\w*|bool|key<\w+>)(\[[\w,]*\])")
_TRACED_FOR = re.compile(r"tracing the function (\S+) at (\S+:\d+) for ([^.\n]+)\.")
_ARGUMENTS = re.compile(r"depends on the values? of the (arguments? .*)\.$", re.MULTILINE)
_CREATED = re.compile(r"was created on line:?\s+(\S+?:\d+)")
_LINK = re.compile(r"^<\w+ (\d+)> is referred to by (.*)$", re.MULTILINE)
_OBJECT = re.compile(r"<(?P<type>[^<> ]+) (?P<id>\d+)>(?P<selector>.*)")
_CLOSURE = re.compile(r" \((.+)\) closed-over variable (\w+)")
_FRAME_LOCAL = re.compile(r"the local variable '(\w+)'.*? of the frame (?:\S+\.)?(\S+) ")
_MODULE_ATTRIBUTE = re.compile(r"[A-Za-z_]\w*(\.\w+)+")
_PLAIN_SELECTOR = re.compile(r"\.\w+|\[(-?\d{1,6}|'[^']{0,40}')\]")

_TRANSFORMATIONS = {
    "while_body": "while_loop",
    "while_cond": "while_loop",
    "pjit": "jit",
    "BatchTrace": "vmap",
    "JVPTrace": "jvp or grad",
    "LinearizeTrace": "grad or vjp",
    "JaxprTrace": "grad or vjp",
}


@dataclass(frozen=True)
class _Tracer:
    description: str
    identity: str | None
    links: list[str]


def summarize_leak(message: str) -> str | None:
    """The summary of a "Leaked trace" message, whole or cut short, or None for any other text.

    JAX follows one arbitrary referrer at each step, so its chain may not be the shortest, and the
    summary says no more than the message does.
    """
    header = _HEADER.match(message)
    if header is None:
        return None
    trace = re.search(r"\w+(?=\)?$)", header["trace"])
    blocks = _TRACER_START.split(message[header.end() :])[1:]
    if len(blocks) > 1 and _is_cut_short(message):
        blocks.pop()
    tracers = [_read_tracer(block, trace[0] if trace else "") for block in blocks]
    groups: dict[str, list[_Tracer]] = {}
    holders: dict[str, str] = {}
    for tracer in _without_dependents(tracers):
        holder = _spell_holder(tracer.links)
        container = holder.partition("[")[0]
        holders.setdefault(container, holder)
        groups.setdefault(container, []).append(tracer)
    if not groups:
        return None
    lines = ["Leaked tracers, as far as JAX's message lists them:"]
    for container, group in list(groups.items())[:_MOST_HOLDERS]:
        descriptions = list(dict.fromkeys(tracer.description for tracer in group))
        shown = descriptions[:_MOST_TRACERS_A_HOLDER]
        lines += shown
        if len(group) > len(shown):
            lines.append(f"and {len(group) - len(shown)} more")
        lines.append(f"  held by {holders[container]}")
    if len(groups) > _MOST_HOLDERS:
        lines.append(f"and {len(groups) - _MOST_HOLDERS} more holders")
    return "\n".join(lines)


def _is_cut_short(message: str) -> bool:
    is_marked = message.rstrip().endswith("[...]")
    return is_marked or (len(message) > _PROBABLY_CUT and not message.endswith("\n"))


def _read_tracer(block: str, trace: str) -> _Tracer:
    links = _LINK.findall(block)
    return _Tracer(
        description=_describe(block, trace),
        identity=links[0][0] if links else None,
        links=[referrer for _, referrer in links],
    )


def _describe(block: str, trace: str) -> str:
    aval = _AVAL.search(block.partition("\n")[0])
    value = re.sub(r"^f(?=\d)", "float", aval[0]) if aval else "a value"
    if traced := _TRACED_FOR.search(block):
        function, place, transformation = traced.groups()
        transformation = _TRANSFORMATIONS.get(transformation, transformation)
        arguments = _ARGUMENTS.search(block)
        origin = f", from the {arguments[1]}" if arguments else ""
        return f"{transformation}({function}) at {_shorten(place)}: {value}{origin}"
    transformation = _TRANSFORMATIONS.get(trace, "jit or control flow")
    created = _CREATED.search(block)
    return f"{transformation}: {value}" + (f", made at {_shorten(created[1])}" if created else "")


def _shorten(place: str) -> str:
    installed = re.search(r"(?:site|dist)-packages/(.*)", place)
    return installed[1] if installed else place.rpartition("/")[2]


def _without_dependents(tracers: list[_Tracer]) -> list[_Tracer]:
    """A tracer that is held through another leaked tracer is no leak of its own."""
    identities = {tracer.identity for tracer in tracers}

    def is_dependent(tracer: _Tracer) -> bool:
        referrers = {match["id"] for link in tracer.links if (match := _OBJECT.match(link))}
        return bool((referrers - {tracer.identity}) & identities)

    return [tracer for tracer in tracers if not is_dependent(tracer)] or tracers


def _spell_holder(links: list[str]) -> str:
    """Read the links from the tracer outwards, until one has a name or the chain turns back."""
    steps: list[str] = []
    visited = set()
    start = "something that the message does not name"
    for link in links:
        match = _OBJECT.match(link)
        if match is None:
            if local := _FRAME_LOCAL.match(link):
                return f"{local[2]}() local {local[1]}"
            if name := _MODULE_ATTRIBUTE.match(link):
                start = name[0]
            break
        kind, selector = match["type"], match["selector"]
        if kind == "function" and not selector and steps and re.fullmatch(r"\['\w+'\]", steps[0]):
            # The only dict that a function refers to directly is a namespace.
            start = f"global {steps.pop(0)[2:-2]}"
            break
        if match["id"] in visited:
            break
        visited.add(match["id"])
        if closure := _CLOSURE.match(selector):
            start = "a closure"
            steps.insert(0, f" -> {closure[1]}() closure {closure[2]}")
        elif kind == "type" and not selector and steps and steps[0].startswith("['"):
            steps[0] = f".{steps[0][2:-2]}"
        elif kind not in ("tuple", "cell"):
            start = f"a {kind}"
            if _PLAIN_SELECTOR.fullmatch(selector):
                steps.insert(0, selector)
            elif selector.startswith("["):
                steps.insert(0, "[...]")
            elif steps and steps[0] != _GAP:
                steps.insert(0, _GAP)
    if len(steps) > _FIRST_STEPS + _LAST_STEPS + 1:
        steps[_FIRST_STEPS:-_LAST_STEPS] = [_GAP]
    chain = re.sub(f"({re.escape(_GAP)})+( -> |\\.)?", _GAP, start + "".join(steps))
    return chain.removeprefix("a closure -> ")
