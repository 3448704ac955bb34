// "From my version to that one", by the bugs' timelines: a for affected, c for clear, u for undecided.

const span = document.getElementById("span");

function outlookOf(name, from, to) {
  const found = { gain: [], risk: [], stays: [], unknown: [] };
  const [old, next] = [from, to].map((place) => `${name} ${data.releases[name][place].version}`);
  for (const row of rows.filter((each) => Object.hasOwn(each.bars, name))) {
    const [letters, others] = row.bars[name];
    const move = letters[from] + letters[to];
    const why = row.library === name ? "" : `with ${row.library}`;
    if (others.length) found.unknown.push({ row, why: `it depends on ${others.join(" and ")} too` });
    else if (move === "ac") found.gain.push({ row, why });
    else if (move === "ca") found.risk.push({ row, why });
    else if (move === "aa") found.stays.push({ row, why });
    else if (move === "ua") found.risk.push({ row, why: `${next} has it; whether ${old} does is not known` });
    else if (move !== "cc") found.unknown.push({ row, why: `not known on ${letters[to] === "u" ? next : old}` });
  }
  for (const each of Object.values(found)) each.sort(byImportance);
  return found;
}

// What the releases after one and up to the other change, besides bugs.
function otherChanges(releases) {
  const lines = [];
  const broken = new Set(releases.flatMap(({ libraries }) => libraries));
  const draws = releases.filter((each) => each.draws).map(({ version }) => version);
  if (draws.length) lines.push([`The same key gives other random numbers from ${draws.join(" and ")} on.`]);
  const defaults = releases.flatMap(({ version, defaults }) => defaults.map(([setting, before, after]) =>
    element("p", {}, `${version}: `, code(setting), " goes from ", code(before), " to ", code(after))));
  if (defaults.length) lines.push([element("details", {}, element("summary", {}, `Defaults of settings: ${counted(defaults.length, "change")}`), defaults)]);
  const removed = releases.reduce((sum, each) => sum + each.removed, 0);
  if (removed) lines.unshift([`Removed: ${counted(removed, "public name")}. `, code("jaxbugs audit --source ."), " finds those that you use."]);
  if (broken.size) {
    const set = link(`#libraries&jax=${releases.at(-1).version}`, "The newest set that works");
    lines.unshift([`Some releases of ${[...broken].sort().join(", ")} stop working on the way. `, set]);
  }
  if (!lines.length) return null;
  const items = lines.map((parts) => element("li", {}, parts));
  return element("section", { className: "bug-group card" }, element("h2", {}, "What else changes"), element("ul", { className: "rows" }, items));
}

// Gives what the address names and this run lacks.
function showUpgrade(parameters) {
  const lacking = [];
  const choose = (key, values, usual, label = (value) => value) => {
    const asked = parameters.get(key);
    if (asked && !values.includes(asked)) lacking.push(`${key === "package" ? key : "release"} "${asked}"`);
    const control = span.elements[key];
    control.replaceChildren(...values.map((value) => new Option(label(value), value)));
    control.value = values.includes(asked) ? asked : usual;
    return control.value;
  };
  const name = choose("package", Object.keys(data.releases), Object.keys(data.releases)[0]);
  const releases = data.releases[name];
  const versions = releases.map(({ version }) => version);
  const label = (version) => (releases[versions.indexOf(version)].yanked ? `${version} (yanked)` : version);
  const to = versions.indexOf(choose("to", versions.toReversed(), (releases.findLast(({ ran }) => ran) ?? releases.at(-1)).version, label));
  // Until the reader chooses: the last release of the series before.
  const series = (version) => version.split(".", 2).join(".");
  const usual = versions.slice(0, to).findLast((version) => series(version) !== series(versions[to])) ?? versions[0];
  const from = versions.indexOf(choose("from", versions.toReversed(), usual, label));
  const { gain, risk, stays, unknown } = outlookOf(name, from, to);
  const figure = (found, className, words) =>
    element("li", {}, element("span", { className: "card" }, element("b", { className: found.length ? className : "" }, `${knownAmong(found)}`), words));
  const { yanked } = releases[to];
  document.getElementById("outlook").replaceChildren(...[
    yanked && element("p", { className: "notice" }, `${name} ${versions[to]} was yanked${yanked === true ? "" : `: ${yanked}`}.`),
    element("ul", { className: "figures" },
      figure(gain, "fixed", "known bugs fixed for you"), figure(risk, "broke", "that are new to you, or may be"),
      figure(stays, "", "that stay"), figure(unknown, "", "undecided")),
    element("p", { className: "aside" }, "These are the bugs on record, and a new release has had less time to show its own. ",
      code("jaxbugs upgrade"), " runs your own tests on both."),
    risk.length && groupOf("What you risk", risk, 5),
    gain.length && groupOf("What you gain", gain, 5),
    otherChanges(releases.slice(from + 1, to + 1)),
    unknown.length && groupOf(UNDECIDED, unknown, 0),
    stays.length && groupOf("In both", stays, 0),
  ].filter(Boolean));
  return lacking;
}
