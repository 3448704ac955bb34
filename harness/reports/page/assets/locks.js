// Reads a lock file down to the pins of the packages that have known bugs.

const LOCK_FORMATS = [
  // uv.lock, poetry.lock, pdm.lock and pylock.toml. A checkout is not the release that it names.
  [/^\[\[packages?\]\]/m, (text) => text.split(/^\[\[packages?\]\]/m).slice(1).map((entry) => [
    entry.match(/^name = ["'](.+)["']/m)?.[1],
    !/^(?:source = \{ (?:git|editable|directory|path) |type = "(?:git|directory)"|git = |vcs = |\[packages\.(?:vcs|directory)\])/m.test(entry) &&
      entry.match(/^version = ["'](.+)["']/m)?.[1],
  ])],
  // Pipfile.lock
  [/^\{[^]*"_meta"/, (text) => Object.entries(JSON.parse(text))
    .flatMap(([group, packages]) => (group === "_meta" ? [] : Object.entries(packages)))
    .map(([name, { version }]) => [name, version?.replace(/^=+/, "")])],
  // pip list --format json, and conda list --json
  [/^\[\s*\{/, (text) => JSON.parse(text).map(({ name, version }) => [name, version])],
  // pixi.lock and an explicit conda list name each package by its file.
  [/^@EXPLICIT|^\s*- (?:conda|pypi): https?:/m, (text) =>
    [...text.matchAll(/\/([\w.-]+?)-(\d[\w.]*)(?:-[^/\s]+\.(?:conda|tar\.bz2|whl)|\.tar\.gz)/g)].map((found) => found.slice(1))],
  // conda-lock.yml
  [/^- name: .+\n +version: /m, (text) => [...text.matchAll(/^- name: (.+)\n +version: '?([^'\n]+)/gm)].map((found) => found.slice(1))],
];
const READ_FROM_LOCK = "# read from a lock file";

// The text itself, unless it is such a file.
function pinsOfLock(given) {
  const text = given.replace(/[\r\ufeff]/g, "").trim();
  const [, read] = LOCK_FORMATS.find(([mark]) => mark.test(text)) ?? [];
  try {
    const lines = read(text)
      .map(([name, version]) => [(name ?? "").toLowerCase().replace(/[_.]/g, "-"), version])
      .filter(([name]) => DECISIVE.has(name) || name in data.releases || name === "python")
      .map(([name, version]) => (version ? `${name}==${version}` : `${name} is not from a release`));
    return [READ_FROM_LOCK, ...new Set(lines)].join("\n");
  } catch {
    return given;
  }
}

// PowerShell writes `pip freeze > file` as UTF-16.
async function textOfFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
