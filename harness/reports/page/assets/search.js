// Ranks the cases for some words, a link or a log, exactly as harness/workflows/search.py does.

const MAX_CHARACTERS = 100000;
const MAX_MESSAGES = 20;
// A shorter failure, such as "timeout", would be found inside too many pasted logs.
const MIN_QUOTED = 20;
const MAX_WORDS = 12;
const SIGNALS = {
  SIGSEGV: /segmentation fault|segfault|exit (?:code|status) (?:139|-11)/,
  SIGABRT: /\baborted\b|abort trap|exit (?:code|status) (?:134|-6)/,
};
const EXCEPTION = /\b(\w*(?:Error|Exception)):\s*/g;
const GITHUB = /github\.com\/[\w.-]+\/([\w.-]+)\/(?:issues|pull|discussions)\/(\d+)/gi;
const FRAME = /File "([^"\n]+)", line \d+,? in ([\w<>]+)|(?<!\S)(\S+\.py):\d+[,:]? in (?:\w+\.)*([\w<>]+)/g;
const CRASH = /fatal python error|segmentation fault|\bsig(?:segv|abrt|bus|ill|fpe)\b/;
// JAX raises these of many mistakes and many bugs, in much the same words.
const COMMON_ERROR = /leaked (?:trace|sublevel)|tracer\w*error|concretizationtypeerror/;
// So many frames of a stack with no error line must be a case's own.
const MIN_SHARED_FRAMES = 3;
const FILLER = new Set(["a", "an", "and", "in", "is", "of", "on", "the", "to", "with"]);

const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const patterns = new Map();

// A header's patterns are Python's. One that JavaScript cannot read finds nothing.
function compilePattern(pattern) {
  const [, flags = "", body] = pattern.match(/^(?:\(\?([aimsx]+)\))?(.*)$/s);
  const compact = flags.includes("x") ? body.replace(/(\\.|\[(?:\\.|[^\]])*\])|\s+|#.*/g, "$1") : body;
  const source = compact.replace(/\\.|\(\?P</gs, (part) => ({ "\\A": "^", "\\Z": "$", "(?P<": "(?<" })[part] ?? part);
  try {
    return new RegExp(source, flags.replace(/[ax]/g, ""));
  } catch {
    return /(?!)/;
  }
}

function finds(pattern, text) {
  if (!patterns.has(pattern)) patterns.set(pattern, compilePattern(pattern));
  return patterns.get(pattern).test(text);
}

function parseQuery(typed) {
  const ends = typed.length > 2 * MAX_CHARACTERS ? `${typed.slice(0, MAX_CHARACTERS)}\n${typed.slice(-MAX_CHARACTERS)}` : typed;
  const raw = ends.replace(/\x1b\[[\d;]*m|[\r\ufeff]/g, "").trim();
  const text = plain(raw);
  const exceptions = [...raw.matchAll(EXCEPTION)].slice(-MAX_MESSAGES);
  const frames = [...raw.matchAll(FRAME)].map(([, a, b, c, d]) => `${a ?? c}:${b ?? d}`.replaceAll("\\", "/"));
  const isLog = frames.length > 0 || exceptions.length > 0;
  const links = [...raw.matchAll(GITHUB)].map(([, name, number]) => `${name}#${number}`.toLowerCase());
  return {
    text,
    frames,
    isLog,
    places: new Set(frames.map((frame) => frame.split("/").pop())),
    words: text.split(" ").filter((word) => word && !FILLER.has(word)),
    names: new Set([...(raw.match(/\w+/g) ?? []), ...Object.keys(SIGNALS).filter((name) => SIGNALS[name].test(text))]),
    // In a log, #3 counts threads or frames.
    labels: [...links, ...(text.match(/(?<![\w.-])[\w.-]*#\d+/g) ?? [])].filter((label) => !isLog || label[0] !== "#"),
    namesAnException: exceptions.length > 0,
    // A stack with neither an exception nor a crash.
    isStuck: frames.length > 0 && !exceptions.length && !CRASH.test(text),
    hasACommonError: COMMON_ERROR.test(text),
    // A pattern may be anchored to the start of the message, which follows the class's name.
    messages: [raw, ...exceptions.map((found) => raw.slice(found.index + found[0].length).slice(0, 5000))],
  };
}

// A telling reason sets this bug apart from others that fail in the same way.
const reason = (points, why, isTelling = true) => ({ points, why, isTelling: Boolean(isTelling) });

function bySignature({ names, match, via, hangs }, query, sharedFrames) {
  const name = names.find((each) => query.names.has(each)) ?? "";
  const hasVia = via && query.frames.some((frame) => finds(via, frame));
  if (hangs) return query.isStuck && (via ? hasVia : sharedFrames > 0) && reason(6, "it hangs with a stack like this", Boolean(hasVia));
  if (names.length && query.namesAnException && !name) return null;
  const fit =
    (match && query.messages.some((text) => finds(match, text)) && reason(10, "the message fits its signature", !query.hasACommonError)) ||
    (name.startsWith("SIG") && reason(4, `it crashes with ${name}`, false)) ||
    (query.isStuck && sharedFrames && names.some((each) => each.startsWith("SIG")) && reason(3, "it crashes with a stack like this", false)) ||
    (name && !match && reason(2, `it raises ${name}`, false)) ||
    (query.isStuck && hasVia && reason(0, "the log has no error line"));
  if (fit && hasVia) return reason(fit.points + 10, `${fit.why}, and a frame fits ${via}`);
  if (fit && via && query.frames.length) return reason(fit.points / 10, `${fit.why}, but no frame fits ${via}`, false);
  return fit;
}

function reasonsFor(clues, query) {
  const label = clues.labels.find((each) => query.labels.includes(each) || query.labels.includes(each.slice(each.indexOf("#"))));
  const shared = clues.frames.filter((frame) => query.places.has(frame)).length;
  const fits = clues.signatures.map((each) => bySignature(each, query, shared)).filter(Boolean);
  const needsAFrame = clues.signatures.some(({ via }) => via);
  const reasons = [
    label && reason(100, `its report is ${label}`),
    query.names.has(clues.id) && reason(50, "the text names this case"),
    fits.toSorted((a, b) => b.points - a.points)[0],
    clues.failures.some((line) => line.length >= MIN_QUOTED && query.text.includes(line)) &&
      reason(8, "a run of it failed with this very line", !needsAFrame && !query.hasACommonError),
  ].filter(Boolean);
  const isSameStack = query.isStuck && shared >= Math.max(MIN_SHARED_FRAMES, query.places.size / 2);
  if (shared && (reasons.length || isSameStack)) {
    const share = shared / (query.places.size + clues.frames.length - shared);
    reasons.push(reason(20 * share, `frames in common with its tracebacks: ${shared}`, false));
  }
  const called = clues.functions.find((name) => query.names.has(name));
  if (reasons.length && query.frames.length && called && !needsAFrame) reasons.push(reason(0, `the log names ${called}`));
  const { words } = query;
  if (words.length && words.length <= MAX_WORDS && words.every((word) => clues.text.includes(word))) {
    const inTitle = words.filter((word) => clues.title.includes(word)).length / words.length;
    reasons.push(reason(2 + 4 * inTitle, `its ${inTitle === 1 ? "title" : "text"} has these words`));
  }
  return reasons;
}

// The rows that fit, best first, each with why.
function rank(rows, query) {
  return rows
    .map((row) => ({ row, reasons: reasonsFor(row.clues, query) }))
    .filter(({ reasons }) => reasons.length)
    .map(({ row, reasons }) => ({
      row,
      why: reasons.map(({ why }) => why).join("; "),
      points: Math.round(reasons.reduce((sum, { points }) => sum + points, 0) * 1e6),
      // Without a stack, nothing could tell one case of a kind from another.
      isOfTheKind: query.frames.length > 0 && !reasons.some(({ isTelling }) => isTelling),
    }))
    .sort((a, b) => a.isOfTheKind - b.isOfTheKind || b.points - a.points || (a.row.id < b.row.id ? -1 : 1))
    .map(({ row, why, isOfTheKind }) => ({ row, why: isOfTheKind ? `only of the same kind: ${why}` : why }));
}
