"""Lets tests whose subject is not the cache use the environments that earlier ones built.

An environment's identity includes its index's URL and its cache's path, so each worker keeps one
of both. The rest of the cache goes between tests: no resolution or result is shared.
"""

import shutil
import subprocess

from uv import find_uv_bin

from harness.environments.uv import wheel_cache

from support.local_index import LocalIndex

KEPT = ("environments", "bytecode", "wheels")


class SharingIndex(LocalIndex):
    def __init__(self, cache):
        self.cache = cache
        self._last_published = {}
        super().__init__()

    def reset(self):
        super().reset()
        for path in self.cache.glob("*"):
            if path.name in KEPT:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def _add(self, name, filename, data, *rest):
        release = "-".join(filename.removesuffix(".tar.gz").split("-")[:2])
        # Tests may give one release different code.
        if self._last_published.get(release, data) != data:
            self._forget(name, release)
        self._last_published[release] = data
        super()._add(name, filename, data, *rest)

    def _forget(self, name, release):
        pattern = f"environments/*/lib/*/site-packages/{release}.dist-info"
        for environment in [found.parents[3] for found in self.cache.glob(pattern)]:
            shutil.rmtree(environment)
            environment.with_suffix(".json").unlink(missing_ok=True)
        clean = ["cache", "clean", name, "--quiet", "--cache-dir", wheel_cache(self.cache)]
        subprocess.run([find_uv_bin(), *clean], check=True)
