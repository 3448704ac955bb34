"""Keeps the home folder, the user's name, tokens and index passwords out of what is shown."""

import contextlib
import getpass
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from harness.basics.settings import cache_folder

_SECRET_NAME = re.compile(
    r"TOKEN(?!IZ)|SECRET|PASSW|CREDENTIAL|(^|_)(KEY|AUTH|PAT|PASS)($|_)|APIKEY", re.IGNORECASE
)
_SWITCH = re.compile(r"\d{0,3}|true|false|yes|no|on|off|none", re.IGNORECASE)
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]{1,500}@")
_URL_SECRET = re.compile(
    r"([?&][\w-]{0,40}?(?:token|key|secret|passw|auth|sig|credential)[\w-]{0,40}=)([^\s&#'\"`)]+)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"\b(?:gh[pousr]_|github_pat_|pypi-|hf_|glpat-|AKIA)[\w-]{16,}")
# Names that identify nobody and are words of the field, like the root of `root_find`.
_IMPERSONAL = {"root", "user", "runner", "test", "admin", "main", "build", "jax", "python", "app"}

# What stands in for a secret, the user's name, the cache and the home folder.
SECRET, USER, CACHE, HOME = "***", "<user>", "<cache>", "~"
MARKS = (SECRET, USER, CACHE, HOME)
# The secrets that came on the command line.
_given: set[str] = set()


def scrub(text: str) -> str:
    """The text without secrets, and without this machine's folders and its user's name."""
    text = hide_secrets(text)
    for pattern, replacement in _replacements():
        text = pattern.sub(replacement, text)
    return text


def hide_secrets(text: str) -> str:
    """As `scrub`, but it leaves paths and names, which a user needs in their own terminal."""
    text = _URL_SECRET.sub(r"\1***", _URL_CREDENTIALS.sub("***@", hide_given_secrets(text)))
    return _TOKEN.sub(SECRET, text)


def hide_given_secrets(text: str) -> str:
    for secret in sorted(_given, key=len, reverse=True):
        text = text.replace(secret, SECRET)
    return text


def is_secret(name: str, value: str) -> bool:
    is_named_so = _SECRET_NAME.search(name) and not _SWITCH.fullmatch(value)
    return bool(is_named_so or _TOKEN.search(value) or _secrets_in_url(value))


def remember_secrets(assignments: Iterable[str], urls: Iterable[str]) -> None:
    """Notes the secrets in assignments and URLs, to hide them wherever they turn up later."""
    pairs = [text.partition("=")[::2] for text in assignments]
    secrets = {value for name, value in pairs if is_secret(name, value)}
    for text in (*urls, *(value for _, value in pairs)):
        secrets |= _secrets_in_url(text)
    # A shorter one would be found inside ordinary words.
    _given.update(secret for secret in secrets if len(secret) >= 4)


def _secrets_in_url(text: str) -> set[str]:
    found = [each.removesuffix("@").rpartition(":")[2] for each in _URL_CREDENTIALS.findall(text)]
    found += [value for _, value in _URL_SECRET.findall(text)]
    return {form for secret in found for form in (secret, unquote(secret))} - {"git"}


@cache
def _replacements() -> list[tuple[re.Pattern[str], str]]:
    secrets = {v for name, v in os.environ.items() if _SECRET_NAME.search(name) and len(v) >= 8}
    for value in os.environ.values():
        secrets |= {secret for secret in _secrets_in_url(value) if len(secret) >= 6}
    pairs = [(re.escape(secret), SECRET) for secret in sorted(secrets, key=len, reverse=True)]
    folders = {str(Path.cwd()): ".", str(cache_folder()): CACHE, str(Path.home()): HOME}
    for folder in sorted(folders.keys() - {"/"}, key=len, reverse=True):
        pairs.append((rf"(?<![\w.]){re.escape(folder)}(?![\w-])", folders[folder]))
    with contextlib.suppress(KeyError, OSError):
        user = getpass.getuser()
        if len(user) > 2 and user.lower() not in _IMPERSONAL:
            # The owner in a link is public, and the link must still work.
            pairs.append((rf"(?<!github\.com/)\b{re.escape(user)}\b", USER))
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]
