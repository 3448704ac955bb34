"""The NVIDIA GPUs of this machine, as CUDA would show them."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache


@dataclass(frozen=True)
class Gpu:
    uuid: str
    name: str
    driver: str
    # Its compute capability, like 7.5; 0 where nvidia-smi does not say.
    capability: float = 0.0


@cache
def find_gpus() -> tuple[Gpu, ...]:
    """The GPUs that CUDA_VISIBLE_DEVICES allows. A card that is split (MIG) gives its parts."""
    query, as_csv = "--query-gpu=index,uuid,name,driver_version", "--format=csv,noheader"
    # Drivers before 510 refuse the whole query for its last field.
    listing = _nvidia_smi(f"{query},compute_cap", as_csv) or _nvidia_smi(query, as_csv)
    rows = re.findall(r"^\d+, (\S+), (.+?), (\d[\d.]*)(?:, (\d+\.\d+))?", listing, re.M)
    cards = [Gpu(uuid, name, driver, float(level or 0)) for uuid, name, driver, level in rows]
    parts = _parts_of(cards) if cards else {}
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None:
        return tuple(gpu for card in cards for gpu in parts[card] or [card])
    found: list[Gpu] = []
    for word in map(str.strip, visible.split(",")):
        named = [card for n, card in enumerate(cards) if word == str(n) or _starts(card, word)]
        named = [(parts[card] or [card])[0] for card in named]
        named += [part for card in cards for part in parts[card] if _starts(part, word)]
        # CUDA stops reading at the first entry that does not name exactly one device.
        if len(named) != 1:
            break
        found += named
    return tuple(dict.fromkeys(found))


def _starts(gpu: Gpu, word: str) -> bool:
    return word.startswith(("GPU-", "MIG-")) and gpu.uuid.startswith(word)


def _parts_of(cards: Sequence[Gpu]) -> dict[Gpu, list[Gpu]]:
    sections = re.split(r"^GPU \d+:", _nvidia_smi("-L"), flags=re.M)
    return {
        card: [
            replace(card, uuid=uuid, name=f"{card.name} MIG {profile}")
            for section in sections
            if f"(UUID: {card.uuid})" in section
            for profile, uuid in re.findall(r"MIG (\S+) .*\(UUID: (MIG-[^)]+)\)", section)
        ]
        for card in cards
    }


def _nvidia_smi(*arguments: str) -> str:
    command = ["nvidia-smi", *arguments]
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return ""
