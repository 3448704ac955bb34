"""Fetches one issue and its comments from GitHub's REST API."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urlsplit

import requests

from harness.basics.errors import HarnessError, InputError
from harness.intake.report import ISSUE_URL

PUBLIC_API = "https://api.github.com"
TIMEOUT = 30
MAX_COMMENT_PAGES = 10
_TOKEN_REMEDY = "set GITHUB_TOKEN to a token that can read it"


@dataclass(frozen=True)
class Issue:
    url: str
    title: str
    body: str
    date: str
    comments: tuple[str, ...] = ()
    lacks_comments: bool = False


def api_and_token(host: str, variables: Mapping[str, str]) -> tuple[str, str]:
    """On an Enterprise runner, the variables are that server's, and not for github.com."""
    server = urlsplit(variables.get("GITHUB_SERVER_URL", "")).netloc
    if host == "github.com" and server not in ("", host):
        return PUBLIC_API, ""
    token = variables.get("GITHUB_TOKEN") or variables.get("GH_TOKEN") or ""
    return (variables.get("GITHUB_API_URL") or PUBLIC_API).rstrip("/"), token.strip()


def fetch_issue(url: str) -> Issue:
    found = ISSUE_URL.match(url)
    api, token = api_and_token(found["host"].lower() if found else "", os.environ)
    hosts = ("github.com", urlsplit(api).netloc.removeprefix("api."))
    if not found or found["host"].lower() not in hosts:
        raise InputError(
            f"{url}: is not a GitHub issue; give one like https://github.com/OWNER/REPO/issues/1, "
            "or save the report as Markdown."
        )
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError("GITHUB_TOKEN or GH_TOKEN holds more than a token; set it again.")
    # No version of the API is named, as a retired one answers 410, like a deleted issue.
    headers = {"Accept": "application/vnd.github+json"}

    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.update({"Authorization": f"Bearer {token}"} if token else {})
        return request

    def get(address: str) -> requests.Response:
        try:
            # requests drops Authorization when a redirect leaves the host or port.
            response = requests.get(
                address,
                headers=headers,
                auth=sign,
                timeout=TIMEOUT,
                verify=os.environ.get("SSL_CERT_FILE") or True,
            )
        except (OSError, ValueError) as error:
            raise HarnessError(
                f"{url}: GitHub's API gave no answer ({type(error).__name__}); "
                "check the network, or save the issue as Markdown"
            ) from None
        _check_status(url, response, bool(token))
        return response

    path = f"{api}/repos/{found['owner']}/{found['repo']}/issues/{found['number']}"
    response = get(path)
    fields = _fields(response)
    if "title" not in fields:
        raise HarnessError(f"{url}: the answer is not an issue; check GITHUB_API_URL")
    # A transferred issue has a new address.
    address = ISSUE_URL.match(fields.get("html_url", "")) or found
    issue = Issue(address[0], fields["title"], fields.get("body", ""), fields.get("created_at", ""))
    if not response.json().get("comments", "comments_url" in fields):
        return issue
    # GitHub redirects a transferred issue, but not its comments.
    page = fields.get("comments_url", "")
    page = page if page.startswith(f"{api}/") else f"{path}/comments"
    comments: list[str] = []
    try:
        comments.extend(_comments(get, f"{page}?per_page=100", api))
    except (HarnessError, InputError, ValueError, TypeError, AttributeError):
        return replace(issue, comments=tuple(comments), lacks_comments=True)
    return replace(issue, comments=tuple(comments))


def _comments(get: Callable[[str], requests.Response], page: str, api: str) -> Iterator[str]:
    for _ in range(MAX_COMMENT_PAGES):
        response = get(page)
        yield from (str(comment.get("body") or "") for comment in response.json())
        page = response.links.get("next", {}).get("url", "")
        # The token goes to the API alone, wherever a link points.
        if not page.startswith(f"{api}/"):
            return


def _fields(response: requests.Response) -> dict[str, str]:
    try:
        answer = response.json()
    except (ValueError, RecursionError):
        return {}
    items = answer.items() if isinstance(answer, dict) else ()
    return {key: value for key, value in items if isinstance(value, str)}


def _check_status(url: str, response: requests.Response, has_token: bool) -> None:
    status = response.status_code
    if status == 200:
        return
    if status in (403, 429) and (wait := _rate_limit(response)):
        more = "" if has_token else ", or set GITHUB_TOKEN"
        raise HarnessError(f"{url}: GitHub's rate limit is reached; try again {wait}{more}")
    problems = {
        401: "GitHub refused the token; renew or unset GITHUB_TOKEN and GH_TOKEN",
        403: f"GitHub denied access; {_TOKEN_REMEDY}",
        404: f"no such issue, or it is private; check the address, or {_TOKEN_REMEDY}",
        410: "the issue was deleted, or the repository has issues turned off; use a saved copy",
    }
    if status in problems:
        raise InputError(f"{url}: {problems[status]}.")
    raise HarnessError(f"{url}: GitHub's API answered HTTP {status}; try again later")


def _rate_limit(response: requests.Response) -> str:
    """When to try again, in the order that GitHub documents; empty if no limit was hit."""
    after, reset = (response.headers.get(n, "") for n in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return f"in {after} seconds"
    if response.headers.get("x-ratelimit-remaining") == "0" and re.fullmatch(r"\d{1,10}", reset):
        return f"after {datetime.fromtimestamp(int(reset), UTC):%H:%M} UTC"
    is_limit = response.status_code == 429 or "rate limit" in _fields(response).get("message", "")
    return "in a minute" if is_limit else ""
