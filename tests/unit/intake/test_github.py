from harness.intake.github import PUBLIC_API, api_and_token, fetch_issue

from support.local_github import LocalGitHub


def test_a_transferred_issue_keeps_its_comments(monkeypatch):
    with LocalGitHub() as github:
        monkeypatch.setenv("GITHUB_API_URL", github.url)
        monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
        new = "/repositories/7/issues/9"
        issue = {"title": "T", "comments": 1, "comments_url": f"{github.url}{new}/comments"}
        github.answers = {
            "/repos/a/b/issues/1": (301, {}, {"Location": github.url + new}),
            new: (200, issue, {}),
            f"{new}/comments?per_page=100": (200, [{"body": "Same here"}], {}),
        }
        assert fetch_issue("https://github.com/a/b/issues/1").comments == ("Same here",)


def test_an_enterprise_runners_token_stays_with_its_own_server():
    variables = {
        "GITHUB_SERVER_URL": "https://git.invalid",
        "GITHUB_API_URL": "https://git.invalid/api/v3",
        "GITHUB_TOKEN": "secret",
    }
    assert api_and_token("github.com", variables) == (PUBLIC_API, "")
    assert api_and_token("git.invalid", variables) == ("https://git.invalid/api/v3", "secret")
