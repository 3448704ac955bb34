// Decides which cases are in view, in which order, and what is said of them.

const UNDECIDED = "Undecided";
const silentFirst = (a, b) => Number(b.row.silent) - Number(a.row.silent);
const inGroups = (found, first) => [
  ...found.filter(({ group }) => group === first).sort(silentFirst),
  ...found.filter(({ group }) => group === UNDECIDED),
];

function newsOf(row) {
  const results = row.scenarios.flatMap((scenario) => scenario.results).filter(Boolean);
  return new Set(results.flatMap((result) => [
    result.news, result.news && "any", result.change && "moved", result.unstable && "unstable",
  ]));
}

const statesOn = (row, column) => row.states.filter((_, lane) => !column || row.lanes[lane][0] === column);

function passesFilters(row, { on, project, tag, status, news }) {
  return (
    (!project || row.projects.includes(project)) &&
    (!tag || row.tags.includes(tag)) &&
    (!status || statesOn(row, on).includes(status)) &&
    (!news || newsOf(row).has(news))
  );
}

function aliveOn(found, column) {
  const alive = `Alive on ${column}`;
  const grouped = found.map((each) => {
    const states = statesOn(each.row, column);
    const telling = states.filter((state) => !["skipped", "untested"].includes(state));
    if (states.includes("reproduced")) return { ...each, group: alive };
    if (!states.length || (telling.length && telling.every((state) => state === "passed"))) return each;
    return { ...each, group: UNDECIDED, why: `${telling.find((state) => state !== "passed") ?? states[0]} on ${column}` };
  });
  return inGroups(grouped, alive);
}

function audited(rows, all, { pins, loose, isList, text }, names, unread) {
  const given = names.filter((name) => pins.has(name)).map((name) => `${name} ${pins.get(name).join(".")}`).join(", ");
  const affected = `Found with ${given}`;
  const has = (name) => pins.has(name) || loose.includes(name);
  // A few typed pins are not a whole environment, which may have the library too.
  const mayApply = (row) => !isList && row.library && row.projects.some((name) => name !== "jax" && has(name));
  const found = rows.filter((row) => has(row.library) || mayApply(row)).map((row) => {
    const [answer, basis, reason] = answerFor(row, pins);
    if (!has(row.library) && answer !== "clear") return { row, group: UNDECIDED, why: `it needs ${row.library}, which is not given` };
    const group = { affected, undecided: UNDECIDED }[answer];
    return { row, group, why: answer === "affected" ? `${basis}: ${reason}` : reason };
  });
  const number = (group) => found.filter((each) => each.group === group).length;
  const tested = [...new Set(all.map((row) => row.lanes))].flat().map(([column, , jax]) => jax || column);
  const notes = [
    unread.length && !number(affected)
      ? cannotTell(unread)
      : `Found ${number(affected) || "none"} of the ${rows.length} cases; ${number(UNDECIDED)} undecided.`,
    pins.has("jax") ? nearestText(pins.get("jax"), tested) : "Add jax==VERSION for the bugs of JAX itself.",
    ...[...new Set([...names.filter((name) => loose.includes(name)), ...unread])].map((name) => `${name} is not given as one release.`),
    /cuda|rocm|tpu\b/i.test(text) && "This answer is for the CPU.",
    "Only the packages that you name are looked at.",
  ];
  return { found: inGroups(found, affected), notice: notes.filter(Boolean).join(" ") };
}

// { found: [{ row, why, group }], notice }
function select(all, filters) {
  const rows = all.filter((row) => passesFilters(row, filters));
  const query = parseQuery(filters.q);
  const typed = parsePins(query.isLog ? "" : query.messages[0]);
  const decisive = new Set(all.flatMap((row) => [row.library, ...row.projects]));
  const names = [...typed.pins.keys(), ...typed.loose].filter((name) => decisive.has(name));
  const ranked = (search) => (search.words.length ? rank(rows, search) : rows.map((row) => ({ row })));
  const fitting = ranked(query);
  // A message that happens to name a version is still a message.
  const isMessage = typed.words.trim() && fitting.length > 0;
  const unread = unreadIn(typed, [...new Set(all.map((row) => row.library))].filter(Boolean));
  if (names.length && !isMessage) {
    // Words that fit no case, like `pip install` or a marker, must not leave none to be found.
    const narrowed = ranked(parseQuery(typed.words)).map(({ row }) => row);
    return audited(narrowed.length ? narrowed : rows, all, typed, names, unread);
  }
  // It may be a file of pins that only the command can read.
  const mayBePins = unread.length && (typed.isList || !fitting.length) && /\d\.\d/.test(typed.text);
  const found = filters.on && !filters.status ? aliveOn(fitting, filters.on) : fitting;
  return { found, notice: mayBePins ? cannotTell(unread) : "" };
}
