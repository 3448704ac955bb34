"""feed.xml, in Atom: the run's news, and what each release broke and fixed."""

import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from harness.reports.page.catalog import Catalog
from harness.reports.page.releases import ReleaseNotes
from harness.reports.run.news import news_items
from harness.reports.wording import count, join

MAX_NEWS = 100
MAX_RELEASES = 30
# What XML cannot hold, even as an entity.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    link: str
    date: str
    text: str


def entries_of(catalog: Catalog, notes: Mapping[str, Sequence[ReleaseNotes]]) -> list[Entry]:
    """An id stays the same from night to night, so that a reader is told of each thing once."""
    told = [entry for its in notes.values() for each in its if (entry := _of_release(each))]
    newest = sorted(told, key=lambda entry: entry.date, reverse=True)[:MAX_RELEASES]
    return [*list(_of_news(catalog))[:MAX_NEWS], *newest]


def _of_news(catalog: Catalog) -> Iterator[Entry]:
    for item in news_items(catalog.run):
        bug = catalog.by_id[item.case]
        packages = next((r.packages for r in bug.results if r.column == item.column), {})
        versions = [f"{name} {packages[name]}" for name in bug.history.packages if name in packages]
        where = join(versions) or item.column
        # A nightly build has another number each night, and its news is still the same.
        stable = item.column if ".dev" in where else where
        yield _entry(
            (item.kind, item.case, item.column, item.backend, stable, *item.scenarios),
            f"{item.kind.capitalize()} on {where} ({item.backend}): {bug.info.title or item.case}",
            bug.page,
            catalog.run.date,
            f"{join(item.scenarios, 4)} {item.sentence}. {item.detail}",
        )


def _of_release(notes: ReleaseNotes) -> Entry | None:
    release, counts = notes.release, notes.counts
    parts = []
    if counts["began"]:
        parts.append(f"{count(counts['began'], 'known bug')} first seen")
    if counts["fixed"]:
        parts.append(f"{count(counts['fixed'], 'known bug')} first seen fixed")
    if notes.libraries:
        parts.append(f"breaks releases of {join([each.name for each in notes.libraries], 4)}")
    if release.is_yanked:
        parts.append("yanked")
    if not parts or not release.date:
        return None
    lines = [f"New: {turn.bug.info.title}" for turn in notes.began]
    lines += [f"Fixed: {turn.bug.info.title}" for turn in notes.fixed]
    return _entry(
        (release.package, str(release.version), "yanked" * release.is_yanked),
        f"{release.package} {release.version}: {'; '.join(parts)}",
        release.page,
        f"{release.date}T00:00:00Z",
        "\n".join([*lines, release.yank_reason]),
    )


def _entry(key: Sequence[str], title: str, link: str, date: str, text: str) -> Entry:
    id = uuid.uuid5(uuid.NAMESPACE_URL, ascii(("jaxbugs", *key))).urn
    title, date, text = (_ILLEGAL.sub("\ufffd", each).strip() for each in (title, date, text))
    return Entry(id, title, link, date, text or title)
