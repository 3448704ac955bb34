// Answers for versions typed into the search box, from the tables of harness/reports/answer_table.py.

// As in requirements.txt, `pip list`, a conda export, or JAX's print_environment_info().
const PIN = /(?<![\w.#/-])([a-z][\w.-]*)(?:\[[\w, -]*\])?[ \t]*(===?|[<>~!]=?|[=: \t])[ \t]*v?(\d+(?:\.\d+)+)(\S*)/gi;

function compareReleases(a, b) {
  for (let place = 0; place < Math.max(a.length, b.length); place++) {
    if ((a[place] ?? 0) !== (b[place] ?? 0)) return (a[place] ?? 0) - (b[place] ?? 0);
  }
  return 0;
}

const releaseOf = (text) => (/^\d+(\.\d+)+$/.test(text) ? text.split(".").map(Number) : null);

// The exact versions in a text, the packages given otherwise, and the words that are left.
function parsePins(typed) {
  const text = typed.trim().replace(/^v?(?=\d+(\.\d+)+$)/, "jax ");
  const pins = new Map();
  const loose = [];
  for (const [, given, operator, number, rest] of text.matchAll(PIN)) {
    const name = given.toLowerCase().replace(/[_.]/g, "-");
    if (/[<>~!]/.test(operator) || /^\.?(\*|dev|rc|a\d|b\d)/.test(rest)) loose.push(name);
    else pins.set(name, releaseOf(number).slice(0, name === "python" ? 2 : undefined));
  }
  const isList = text.includes("\n");
  return { pins, loose, isList, words: isList ? "" : text.replace(PIN, "").replace(/[,;]/g, " ") };
}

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
