// Answers for versions typed into the search box, from the tables of answer_table.py.

// As in requirements.txt, `pip list`, a conda export, or JAX's print_environment_info().
const PIN = /(?<![\w.#/-])([a-z][\w.-]*)(?:\[[\w, -]*\])?[ \t]*(===?|[<>~!]=?|[=: \t])[ \t]*v?(\d+(?:\.\d+)+)(\S*)/gi;
// An installer's command, and a requirement's marker.
const NOT_A_WORD = /^.*?\b(?:pip3?|uv|conda|poetry) (?:install|add)(?: -\S+)*|; *(?:python_|sys_|platform_|os_).*/g;

function compareReleases(a, b) {
  for (let place = 0; place < Math.max(a.length, b.length); place++) {
    if ((a[place] ?? 0) !== (b[place] ?? 0)) return (a[place] ?? 0) - (b[place] ?? 0);
  }
  return 0;
}

const releaseOf = (text) => (/^\d+(\.\d+)+$/.test(text) ? text.split(".").map(Number) : null);

// The exact versions in a text, the packages given otherwise, and the words that are left.
function parsePins(typed) {
  const text = typed.trim().replace(/^v?(?=0\.\d+\.\d+ +[^\n]*$|\d+(\.\d+)+$)/, "jax ");
  const pins = new Map();
  const loose = new Set();
  for (const [, given, operator, number, rest] of text.replace(/(^|\s)#.*/g, "").matchAll(PIN)) {
    const name = given.toLowerCase().replace(/[_.]/g, "-");
    const release = releaseOf(number).slice(0, name === "python" ? 2 : undefined);
    // To conda, jax=0.7 is any 0.7.x.
    const isSeries = operator === "=" && release.length === 2 && name !== "python";
    const isSecond = pins.has(name) && compareReleases(pins.get(name), release) !== 0;
    if (isSeries || isSecond || /[<>~!]/.test(operator) || /^\.?(\*|dev|rc|a\d|b\d)/.test(rest)) loose.add(name);
    else pins.set(name, release);
  }
  for (const name of loose) pins.delete(name);
  const isList = text.includes("\n");
  const words = isList ? "" : text.replace(NOT_A_WORD, "").replace(PIN, "").replace(/[,;"']/g, " ");
  return { pins, loose: [...loose], isList, text, words };
}

// The libraries that a text names with no one version. With any, there is no all-clear.
function unreadIn({ pins, isList, text }, libraries) {
  const words = `-${text.toLowerCase().replace(/[^a-z]+/g, "-")}-`.replaceAll("-jaxlib-", "-jax-");
  const named = libraries.filter((name) => words.includes(`-${name}-`));
  // A list is a whole environment, and each of these libraries installs some JAX.
  if (isList && named.length) named.push("jax");
  return [...new Set(named)].filter((name) => !pins.has(name)).sort();
}

const cannotTell = (unread) =>
  `Cannot tell: no one version of ${unread.join(", ")} was read. Type ${unread[0]}==VERSION, or give the file to jaxbugs audit.`;

// [answer, basis, reason]
function answerFor({ answers: table }, pins) {
  if (!table) return ["undecided", "", "this page holds no answer for it; ask jaxbugs audit"];
  const place = table.stops.reduce((before, [name, stops]) => {
    const signs = pins.has(name) ? stops.map((stop) => Math.sign(compareReleases(pins.get(name), stop))) : null;
    const slot = signs ? signs.reduce((sum, sign) => sum + sign + 1, 1) : 0;
    return before * (2 * stops.length + 2) + slot;
  }, 0);
  return table.answers[table.places[place]];
}

function nearestText(release, tested) {
  const known = tested.map(releaseOf).filter(Boolean).sort(compareReleases);
  if (known.some((each) => compareReleases(each, release) === 0)) return "";
  const nearest = [
    known.findLast((each) => compareReleases(each, release) < 0),
    known.find((each) => compareReleases(each, release) > 0),
  ].filter(Boolean).map((each) => each.join("."));
  const which = nearest.length > 1 ? `the nearest are ${nearest.join(" and ")}` : `the nearest is ${nearest[0]}`;
  return `jax ${release.join(".")} was not tested in this run${nearest.length ? `; ${which}` : ""}.`;
}
