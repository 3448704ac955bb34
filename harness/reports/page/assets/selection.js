// Decides which cases are in view, in which groups, and what is said of them.
// A selection is { groups: [{ title, found: [{ row, why }], isMinor }], notice: [lead, ...rest], nothing }.

const UNDECIDED = "Undecided";
const NOT_OBSERVED = "Not yet observed";
// How people write what the cases name in full.
const ALIASES = { jnp: "jax.numpy", jsp: "jax.scipy", jr: "jax.random", lax: "jax.lax", eqx: "equinox" };

const entriesOf = (some) => some.map((row) => ({ row }));
const byImportance = (a, b) => a.row.rank - b.row.rank || a.row.place - b.row.place;

// Entries with a `group`, in the order of these titles. The last is what the reader need not act on.
function grouped(found, titles) {
  const groups = titles.map((title) => ({
    title,
    found: found.filter(({ group }) => group === title).sort(byImportance),
    isMinor: title === titles.at(-1),
  }));
  return groups.filter((group) => group.found.length);
}

const lanesOn = (row, column) => [...row.lanes.keys()].filter((lane) => !column || row.lanes[lane][0] === column);

function passesFilters(row, { on, project, tag, status, news }) {
  return (
    (!project || row.projects.includes(project)) &&
    (!tag || row.tags.includes(tag)) &&
    (!status || lanesOn(row, on).some((lane) => row.states[lane] === status)) &&
    (!news || row.news.includes(news))
  );
}

function onColumn(found, column) {
  const [alive, gone] = [`Alive on ${column}`, `Not on ${column}`];
  const judged = found.map((each) => {
    const { row } = each;
    const lanes = lanesOn(row, column);
    const states = lanes.map((lane) => row.kept[lane] ?? row.states[lane]);
    const telling = states.filter((state) => !["skipped", "untested"].includes(state));
    const why = lanes.some((lane) => row.kept[lane]) ? "kept from an earlier run" : each.why;
    if (!lanes.length) return each;
    if (states.includes("reproduced")) return { row, why, group: alive };
    if (!row.known && !telling.some((state) => state !== "passed")) return { row, group: NOT_OBSERVED };
    // A pass on the CPU says nothing of a bug that only a GPU has.
    const couldShow = !row.needsGpu || lanes.some((lane, place) => row.lanes[lane][1] === "gpu" && states[place] === "passed");
    if (couldShow && telling.length && telling.every((state) => state === "passed")) return { row, why, group: gone };
    return { row, group: UNDECIDED, why: `${telling.find((state) => state !== "passed") ?? states[0]} on ${column}` };
  });
  return grouped(judged, [alive, UNDECIDED, NOT_OBSERVED, gone]);
}

// The words beside some versions. One that no case has must not leave none to be found.
function narrowing(text) {
  const spellings = (word) => [word, word.replace(/^\w+(?=\.)/, (start) => (Object.hasOwn(ALIASES, start) ? ALIASES[start] : start))];
  const has = (row, word) => spellings(word).some((each) => row.clues.text.includes(each)) || row.clues.labels.includes(word);
  const { words } = parseQuery(text);
  const used = words.filter((word) => rows.some((row) => has(row, word)));
  const fits = (row) => used.every((word) => has(row, word));
  if (rows.some(fits)) return { used, unused: words.filter((word) => !used.includes(word)), fits };
  return { used: [], unused: words, fits: () => true };
}

function judgedWith({ pins, loose, isList }, titles) {
  const has = (name) => pins.has(name) || loose.includes(name);
  // A few typed pins are not a whole environment, which may have the library too.
  const mayApply = (row) => !isList && row.library && row.projects.some((name) => name !== "jax" && has(name));
  return rows.filter((row) => has(row.library) || mayApply(row)).map((row) => {
    const [answer, basis, reason] = answerFor(row, pins);
    if (!has(row.library) && answer !== "clear") return { row, group: UNDECIDED, why: `it needs ${row.library}, which is not given` };
    return { row, group: titles[answer], why: answer === "undecided" ? reason : `${basis}: ${reason}` };
  });
}

function foundText(affected, undecided) {
  const known = knownAmong(affected);
  const doubt = knownAmong([...affected, ...undecided]) - known;
  const uncounted = !known && affected.length ? `, but ${counted(affected.length, "case")} that upstream calls intended or a limit` : "";
  return `${known || "none"} of the ${counted(KNOWN, "known bug")}${uncounted}${doubt ? `; ${doubt} undecided` : ""}`;
}

function releaseNotes(pins, names) {
  return names.filter((name) => pins.has(name)).flatMap((name) => {
    const its = data.releases[name] ?? [];
    const release = its.find(({ version }) => compareReleases(releaseOf(version) ?? [], pins.get(name)) === 0);
    if (!release) return [];
    const upgrade = `#upgrade&${new URLSearchParams({ package: name, from: release.version })}`;
    return [
      release.yanked && `${name} ${release.version} was yanked${release.yanked === true ? "" : `: ${release.yanked}`}.`,
      name === names[0] && HAS_PAGES && link(release.page, `What ${name} ${release.version} broke and fixed`),
      name === names[0] && release !== its.at(-1) && link(upgrade, `What an upgrade to ${its.at(-1).version} changes`),
    ];
  });
}

// The answer is that of the versions. Words and filters only choose which part of it is listed.
function audited(typed, names, unread, filters) {
  const { pins, loose, text } = typed;
  const given = names.filter((name) => pins.has(name)).map((name) => `${name} ${pins.get(name).join(".")}`).join(", ");
  const titles = { affected: `Found with ${given}`, undecided: UNDECIDED, clear: "Fixed for you, or not yet there" };
  const all = judgedWith(typed, titles);
  const { used, unused, fits } = narrowing(typed.words);
  const listed = all.filter(({ row }) => fits(row) && passesFilters(row, filters));
  const among = (found, answer) => found.filter(({ group }) => group === titles[answer]);
  const affected = among(all, "affected");
  const by = [used.length && `“${used.join(" ")}”`, rows.some((row) => !passesFilters(row, filters)) && "the filters"].filter(Boolean);
  const tested = data.lanes.flat().map(([column, , jax]) => jax || column);
  const notice = [
    unread.length && !affected.length ? cannotTell(unread) : `Found ${foundText(affected, among(all, "undecided"))}.`,
    ...pairNotes(pins),
    by.length && `Narrowed by ${by.join(" and ")}: ${knownAmong(among(listed, "affected"))} of those.`,
    unused.length && `No case has “${unused.join(" ")}”, so that is ignored.`,
    filters.on && !filters.status && "Your versions decide, not the column.",
    pins.has("jax") ? nearestText(pins.get("jax"), tested) : "Add jax==VERSION for the bugs of JAX itself.",
    ...[...new Set([...names.filter((name) => loose.includes(name)), ...unread])].map((name) => `${name} is not given as one release.`),
    /cuda|rocm|tpu\b/i.test(text) && "This answer is for the CPU.",
    "Only the packages that you name are looked at.",
    ...releaseNotes(pins, names),
  ];
  return { groups: grouped(listed, Object.values(titles)), notice, isNarrowed: used.length > 0 };
}

// What a link may hold of a list: the packages that matter, and nothing else of the reader's.
function shareablePins({ pins, loose, isList, text }, names, unread) {
  if (!isList && !/[/\\]/.test(text)) return text;
  const exact = [...new Set([...names, ...pairings.map(({ dataset }) => dataset.library), "python"])].filter((name) => pins.has(name)).map((name) => `${name}==${pins.get(name).join(".")}`);
  const vague = names.filter((name) => loose.includes(name)).map((name) => `${name}>=0.0`);
  return [...(isList ? ["# versions"] : []), ...exact, ...vague, ...unread.filter((name) => !loose.includes(name))].join(isList ? "\n" : " ");
}

// `shared` is the search as a link has it: { q } or { cases }.
function select(filters) {
  const query = parseQuery(filters.q);
  const typed = parsePins(query.isLog ? "" : query.messages[0]);
  const names = [...typed.pins.keys(), ...typed.loose].filter((name) => DECISIVE.has(name)).sort((a, b) => (b === "jax") - (a === "jax"));
  const named = filters.cases?.split(",").map((id) => rowsById.get(id)).filter(Boolean);
  const fitting = query.words.length ? rank(rows, query) : entriesOf(named ?? rows);
  const unread = unreadIn(typed, LIBRARIES);
  // A message that happens to name a version is still a message.
  const isMessage = typed.words.trim().split(/\s+/).length > 3 && fitting.length > 0;
  if (names.length && !isMessage) {
    return { ...audited(typed, names, unread, filters), shared: { q: shareablePins(typed, names, unread) } };
  }
  const isNarrowed = query.words.length > 0 || Boolean(named);
  const found = fitting.filter(({ row }) => passesFilters(row, filters));
  // A log has the reader's paths and data in it.
  const isPrivate = query.isLog || query.words.length > MAX_WORDS || /[\n/\\]/.test(filters.q.trim());
  const ids = fitting.slice(0, 30).map(({ row }) => row.id).join(",") || "none";
  const shared = isPrivate ? { cases: ids } : { q: filters.q, cases: filters.q ? "" : filters.cases };
  const notice = [];
  // It may be a file of pins that only the command can read.
  if (unread.length && (typed.isList || !fitting.length) && (/\d\.\d/.test(typed.text) || typed.text.startsWith(READ_FROM_LOCK))) notice.push(cannotTell(unread));
  else if (typed.text === READ_FROM_LOCK) notice.push("No package with known bugs was read from that file.", "jaxbugs audit reads more kinds of file.");
  else if (named && !filters.q) notice.push("These are the cases that a search found.", "The link does not hold the text that was pasted.");
  const groups = filters.on && !filters.status ? onColumn(found, filters.on) : [{ title: "", found }].filter(() => found.length);
  let nothing = "No case here fits. What you are looking for may still be a bug that is not on record.";
  if (fitting.length) nothing = isNarrowed ? `The filters hide the ${counted(fitting.length, "case")} that the search found.` : "No case passes these filters.";
  return { groups, notice, shared, isNarrowed, nothing };
}
