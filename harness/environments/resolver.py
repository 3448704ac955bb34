"""Turns a Request into exact pins, as of the era of its JAX release."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from packaging.version import Version

from harness.basics.caching import Once
from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.requirements import name_of, pinned_version, versions_of, without
from harness.environments import cuda, old_jaxlib
from harness.environments.checkouts import Checkouts
from harness.environments.cuda import EXTRAS
from harness.environments.eras import choose_python, era_end, find_release
from harness.environments.index import Index
from harness.environments.interpreters import Conda, Interpreters
from harness.environments.model import ARCHIVE, CONDA_FORGE, NoWheel, Request, Resolution
from harness.environments.resolution_cache import ResolutionCache
from harness.environments.sources import Source, prepare_source
from harness.environments.uv import Conflict, Uv

# Some were uploaded again years later, so their dates say nothing of their era.
JAX_WHEELS = (
    "jax",
    "jaxlib",
    *(f"jax-cuda{cuda}-{part}" for cuda in (12, 13) for part in ("plugin", "pjrt")),
)
_PLUGINS = [f"jax-{extra}-{part}" for extra in EXTRAS for part in ("plugin", "pjrt")]
_OF_A_NIGHTLY = ("jax", "jaxlib", *_PLUGINS)


class SourceRefused(Unavailable):
    """A source's own requirements rule out this column's JAX or Python."""


class Resolver:
    def __init__(
        self,
        uv: Uv,
        index: Index,
        interpreters: Interpreters,
        conda: Conda,
        resolutions: ResolutionCache,
        checkouts: Checkouts,
    ) -> None:
        self._uv = uv
        self._index = index
        self._interpreters = interpreters
        self._conda = conda
        self._resolutions = resolutions
        self._checkouts = checkouts
        self._once = Once()

    def resolve(self, request: Request) -> Resolution:
        """The locked or resolved pins, with the request's CUDA plugin and sources laid over."""
        try:
            resolution = self._base(request)
        except (NoWheel, Conflict):
            # A source may provide a package that has no release, or none that fits.
            sources = self.sources_of(request, self.python_for(request)) if request.sources else []
            rest = tuple(without(request.requirements, (source.name for source in sources)))
            if rest == request.requirements:
                raise
            resolution = self._base(
                replace(request, requirements=rest, locked=None, locked_elsewhere=None, under=None)
            )
        if request.cuda:
            resolution = cuda.with_plugin(resolution, self.plugin_of(request)[1])
        return self._with_sources(request, resolution) if request.sources else resolution

    def plugin_of(self, request: Request) -> tuple[str, Resolution]:
        """JAX's extra and its pins, for the best plugin that both release and device have."""
        for plugin in request.cuda[:-1]:
            with suppress(NoWheel):
                return plugin.plugin, self._base(plugin)
        return request.cuda[-1].plugin, self._base(request.cuda[-1])

    def python_for(self, request: Request) -> str:
        try:
            return self._base(request).python
        except (NoWheel, Conflict):
            return self._era_and_python(request)[1]

    def sources_of(self, request: Request, python: str) -> list[Source]:
        interpreter = self._interpreters.get(python)

        def prepare(source: str) -> Source:
            key = (source, python)
            return self._once.get(
                key, lambda: prepare_source(source, self._uv, self._checkouts, interpreter)
            )

        # Of two sources for one package, the later takes the place of the earlier.
        return list({source.name: source for source in map(prepare, request.sources)}.values())

    def resolve_base(self, request: Request, *, fresh: bool = False) -> Resolution:
        """Resolves the request without its lock, its sources and its CUDA plugin."""
        if under := request.under:
            pins = tuple(each for each in request.requirements if each not in under.requirements)
            return (
                self.resolve(replace(under, sources=pins, cuda=())) if pins else self._base(under)
            )
        if request.plugin:
            return self._plugin(request, fresh)
        if other := request.locked_elsewhere:
            return self._like(request, other)
        era, python = self._era_and_python(request)
        try:
            start = Resolution(python, (), era)
            resolution = self._compile(request, start, request.requirements, fresh=fresh)
        except (NoWheel, Conflict) as error:
            jaxlib = f"jaxlib=={request.jax}"
            if f"{jaxlib} was yanked" in str(error):
                # uv takes a yanked release only where it is asked for by name.
                return self._compile(request, start, [*request.requirements, jaxlib], fresh=fresh)
            if not self._jaxlib_was_dropped(request, error):
                raise
            return self._with_old_jaxlib(request, Resolution(python, (), era))
        pinned = versions_of(resolution.pins).get("jax")
        if request.jax and (not pinned or Version(pinned) != Version(request.jax)):
            raise HarnessError(f"uv's settings replace jax {request.jax}; run with UV_NO_CONFIG=1")
        return resolution

    def _plugin(self, request: Request, fresh: bool) -> Resolution:
        era, python = self._era_and_python(request)
        missing = f"no wheel: the index has no {request.plugin} plugin for jax {request.jax}"
        try:
            found = self._compile(
                request, Resolution(python, (), era), request.requirements, (), fresh
            )
        except (NoWheel, Conflict) as error:
            raise NoWheel(f"{missing} ({error})") from None
        if f"jax-{request.plugin}-plugin" not in versions_of(found.pins):
            raise NoWheel(missing)
        return replace(found, pins=cuda.plugin_pins(found.pins))

    def _like(self, request: Request, other: Resolution) -> Resolution:
        """Where a wheel is missing, uv falls back on old releases, which may not even import."""
        try:
            found = self._compile(request, other, request.requirements)
        except Conflict as error:
            raise NoWheel(f"no wheel fits this platform: {error}") from None
        theirs = versions_of(other.pins)
        older = [
            f"{name} {version} in place of {theirs[name]}"
            for name, version in versions_of(found.pins).items()
            if name in theirs and Version(version) < Version(theirs[name])
        ]
        if older:
            raise NoWheel(f"no wheel fits this platform: it would take {', '.join(older)}")
        return found

    def _base(self, request: Request) -> Resolution:
        base = replace(request, sources=(), cuda=(), fallback=None)
        return self._once.get(base, lambda: self._locked(base) or self.resolve_base(base))

    def _locked(self, request: Request) -> Resolution | None:
        locked = request.locked
        if locked and locked.unavailable:
            raise NoWheel(locked.unavailable)
        if locked and locked.jaxlib_from == CONDA_FORGE and not self._conda.program:
            return None
        return locked

    def _era_and_python(self, request: Request) -> tuple[str, str]:
        era, jax_requires = request.era, ""
        if request.jax:
            releases = self._index.releases("jax", request.index, or_stale=not request.moving)
            release = find_release(releases, request.jax)
            if release is None:
                raise HarnessError(f"the index has no jax {request.jax}")
            jax_requires = release.requires_python
            era = era or ("" if request.moving else era_end(release, releases))
        return era, request.python or choose_python(era, jax_requires, request.requires_python)

    def _compile(
        self,
        request: Request,
        base: Resolution,
        requirements: Sequence[str],
        exempt: Iterable[str] = (),
        fresh: bool = False,
    ) -> Resolution:
        """`base` gives the Python, the era, and the pins to keep where they can be kept."""
        options = [f"--index={request.index}"] if request.index else []
        if request.pre:
            # Not NumPy's and the like, whose changes would read as news of the nightly.
            options += [f"--prerelease-package={name}=allow" for name in _OF_A_NIGHTLY]
        # Some of NVIDIA's source packages fetch the real thing from an index of their own.
        options += ["--only-binary=:all:"] if request.plugin else []
        options += [f"--python-platform={request.platform}"] if request.platform else []
        options += old_jaxlib.archive_options() if base.jaxlib_from == ARCHIVE else []
        if base.era:
            exact = (name_of(r) for r in requirements if pinned_version(r))
            options.append(f"--exclude-newer={base.era}")
            for name in sorted({*JAX_WHEELS, *exact, *exempt}):
                options.append(f"--exclude-newer-package={name}=false")
        compile = partial(self._resolutions.compile, has_ended=bool(base.era), fresh=fresh)
        if base.jaxlib_from != CONDA_FORGE:
            python = self._interpreters.get(base.python)
            return replace(base, pins=compile(requirements, python, options, base.pins))
        jaxlib = versions_of(base.pins)["jaxlib"]
        python = self._conda.python_with(*old_jaxlib.conda_specs(base.python, jaxlib))
        wanted = [*without(requirements, ["jax", "jaxlib"]), f"jax=={request.jax}"]
        pins = without(compile(wanted, python, options, base.pins), ["jaxlib"])
        return replace(base, pins=tuple(sorted([*pins, f"jaxlib=={jaxlib}"])))

    def _jaxlib_was_dropped(self, request: Request, error: Exception) -> bool:
        is_old = bool(request.jax) and Version(request.jax) < old_jaxlib.FIRST_KEPT
        return is_old and "no version of jaxlib" in str(error)

    def _with_old_jaxlib(self, request: Request, base: Resolution) -> Resolution:
        if self._once.get(ARCHIVE, partial(old_jaxlib.archive_has_jaxlib, self._index)):
            return self._compile(request, replace(base, jaxlib_from=ARCHIVE), request.requirements)
        missing = (
            f"jaxlib for jax {request.jax} is not on the index, JAX's archive index is out of reach"
        )
        if not self._conda.program:
            raise Unavailable(
                f"{missing}, and micromamba is not installed to get it from conda-forge"
            )
        found = self._conda.find_jaxlib(old_jaxlib.minimum_jaxlib(request.jax), request.jax)
        if found is None or request.python not in ("", found[1]):
            raise Unavailable(f"{missing}, and conda-forge has no build that fits")
        base = Resolution(found[1], (f"jaxlib=={found[0]}",), base.era, CONDA_FORGE)
        return self._compile(request, base, request.requirements)

    def _with_sources(self, request: Request, base: Resolution) -> Resolution:
        sources = self.sources_of(request, base.python)
        names = {source.name for source in sources}
        wanted = [*without(request.requirements, names), *(s.requirement for s in sources)]
        if request.jax and names & {"jax", "jaxlib"}:
            # The `cpu` extra ties jaxlib to one jax, and the source is there to change one of them.
            own = [source.requirement for source in sources if source.name == "jax"]
            wanted = [*without(wanted, ["jax"]), *(own or [f"jax=={request.jax}"])]
            wanted += ["jaxlib"] if "jaxlib" in versions_of(base.pins) else []
        if request.cuda:
            wanted.append(f"jax[{self.plugin_of(request)[0]}]")
            wanted = [each.replace("jax[cpu]", "jax") for each in wanted]
        # What the baseline had stays installed, since a case may import it without declaring it.
        wanted += [name_of(pin) for pin in base.pins]
        kept = replace(base, pins=tuple(without(base.pins, names)))
        # What a source needs comes from the era where it can, and from today where it cannot.
        refusal = ""
        for era in dict.fromkeys([base.era, ""]):
            try:
                return self._compile(request, replace(kept, era=era), wanted, exempt=names)
            except (NoWheel, Conflict) as error:
                refusal = str(error)
        for source in sources:
            # A source that does not exist at all is a mistake, not a mismatch.
            self._exists(request, source, base)
        raise SourceRefused(f"{', '.join(sorted(names))} does not fit this column: {refusal}")

    def _exists(self, request: Request, source: Source, base: Resolution) -> None:
        options = ["--no-deps", *([f"--index={request.index}"] if request.index else [])]
        self._uv.compile([source.requirement], self._interpreters.get(base.python), options)
