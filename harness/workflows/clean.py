"""The `clean` workflow: measures the cache, and frees it.

JAXBUGS_CACHE may name a folder that holds a user's files too, so only what we made is touched.
"""

import contextlib
import os
import re
import shutil
from pathlib import Path

from harness.basics.files import named_by_digest
from harness.basics.settings import cache_folder
from harness.environments.uv import wheel_cache
from harness.workflows.bisect.repository import HOMES
from harness.workflows.shared.session import Session

PARTS = {
    "environments": "environments",
    "bytecode": "their compiled modules",
    "wheels": "wheels that no environment uses",
    "conda": "interpreters from conda-forge",
    "checkouts": "builds of your checkouts",
    "repositories": "clones made by --clone",
    "results": "cached results",
    "index": "answers of the index",
    "templates": "compiled templates of the page",
    "answers": "the page's answers for versions",
}
# The folders of uv's cache, which jaxbugs 0.1.0 kept directly in wheels/.
_UV_BUCKET = re.compile(r"(archive|builds|flat-index|git|interpreter|sdists|simple|wheels)-v\d.*")


def clean(session: Session, *, keep_results: bool) -> int:
    """Removes what no running command uses, and counts the environments that are kept."""
    cache = cache_folder()
    in_use = session.environments.remove_unused()
    parts = ["index", "templates", "answers"]
    if not keep_results:
        parts.append("results")
    if not in_use:
        parts += ["conda", "checkouts", "repositories"]
    for path in [*_old_wheels(cache), *(path for part in parts for path in _ours(cache, part))]:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
    return in_use


def disk_use(cache: Path) -> dict[str, int]:
    """The bytes of each part. A file with several hard links counts once, in the first."""
    seen: set[int] = set()
    sizes = dict.fromkeys(PARTS, 0)
    for part in PARTS:
        for top in _ours(cache, part):
            inside = (os.path.join(folder, n) for folder, _, names in os.walk(top) for n in names)
            for file in (str(top), *inside):
                with contextlib.suppress(OSError):
                    status = os.lstat(file)
                    if status.st_ino not in seen:
                        seen.add(status.st_ino)
                        sizes[part] += status.st_blocks * 512
    return sizes


def _ours(cache: Path, part: str) -> list[Path]:
    folder = cache / part
    if part == "wheels":
        return [wheel_cache(cache), *_old_wheels(cache)]
    if part == "repositories":
        return [folder / name for name in HOMES if (folder / name / ".git").is_dir()]
    if part == "bytecode":
        return list(folder.glob("*.dist-info"))
    downloads = folder.glob("root/pkgs") if part == "conda" else ()
    return [*named_by_digest(folder), *downloads]


def _old_wheels(cache: Path) -> list[Path]:
    if not (cache / "wheels" / "CACHEDIR.TAG").exists():
        return []
    return [path for path in cache.glob("wheels/*") if _UV_BUCKET.fullmatch(path.name)]
