"""The site: index.html, a page for each bug and each release, the feed and the badges."""
