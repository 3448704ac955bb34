"""Keeps compiled templates, since compiling them takes longer than a cached run's page."""

from jinja2.bccache import Bucket, BytecodeCache

from harness.basics.caching import Shelf
from harness.basics.files import digest
from harness.basics.settings import cache_folder


class TemplateCache(BytecodeCache):
    """Jinja checks each entry against its template's text. A damaged entry is a miss."""

    def __init__(self, settings: str) -> None:
        """`settings` changes whenever the options that the templates are compiled with do."""
        self._settings = settings

    def load_bytecode(self, bucket: Bucket) -> None:
        kept = self._shelf.get(digest(bucket.key, self._settings), bytes)
        if kept:
            bucket.bytecode_from_string(kept)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._shelf.put(digest(bucket.key, self._settings), bucket.bytecode_to_string())

    @property
    def _shelf(self) -> Shelf:
        return Shelf(cache_folder() / "templates")
