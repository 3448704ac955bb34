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
    // A pattern may be anchored to the start of the message, which follows the class's name.
    messages: [raw, ...exceptions.map((found) => raw.slice(found.index + found[0].length).slice(0, 5000))],
  };
}

function bySignature({ names, match, via, hangs }, query, sharedFrames) {
  const name = names.find((each) => query.names.has(each)) ?? "";
  const hasVia = via && query.frames.some((frame) => finds(via, frame));
  if (hangs) return query.isStuck && (via ? hasVia : sharedFrames > 0) && [6, "it hangs with a stack like this"];
  if (names.length && query.namesAnException && !name) return null;
  const fit =
    (match && query.messages.some((text) => finds(match, text)) && [10, "the message fits its signature"]) ||
    (name.startsWith("SIG") && [4, `it crashes with ${name}`]) ||
    (query.isStuck && sharedFrames && names.some((each) => each.startsWith("SIG")) && [3, "it crashes with a stack like this"]) ||
    (name && !match && [2, `it raises ${name}`]);
  if (fit && hasVia) return [fit[0] + 10, `${fit[1]}, and a frame fits ${via}`];
  if (fit && via && query.frames.length) return [fit[0] / 10, `${fit[1]}, but no frame fits ${via}`];
  return fit;
}

function reasonsFor(clues, query) {
  const label = clues.labels.find((each) => query.labels.includes(each) || query.labels.includes(each.slice(each.indexOf("#"))));
  const shared = clues.frames.filter((frame) => query.places.has(frame)).length;
  const fits = clues.signatures.map((each) => bySignature(each, query, shared)).filter(Boolean);
  const reasons = [
    label && [100, `its report is ${label}`],
    query.names.has(clues.id) && [50, "the text names this case"],
    fits.toSorted((a, b) => b[0] - a[0])[0],
    clues.failures.some((line) => line.length >= MIN_QUOTED && query.text.includes(line)) &&
      [8, "a run of it failed with this very line"],
  ].filter(Boolean);
  if (reasons.length && shared) {
    const share = shared / (query.places.size + clues.frames.length - shared);
    reasons.push([20 * share, `frames in common with its tracebacks: ${shared}`]);
  }
  const { words } = query;
  if (words.length && words.length <= MAX_WORDS && words.every((word) => clues.text.includes(word))) {
    const inTitle = words.filter((word) => clues.title.includes(word)).length / words.length;
    reasons.push([2 + 4 * inTitle, `its ${inTitle === 1 ? "title" : "text"} has these words`]);
  }
  return reasons;
}

// The rows that fit, best first, each with why.
function rank(rows, query) {
  const points = (reasons) => Math.round(reasons.reduce((sum, [each]) => sum + each, 0) * 1e6);
  return rows
    .map((row) => ({ row, reasons: reasonsFor(row.clues, query) }))
    .filter(({ reasons }) => reasons.length)
    .sort((a, b) => points(b.reasons) - points(a.reasons) || (a.row.id < b.row.id ? -1 : 1))
    .map(({ row, reasons }) => ({ row, why: reasons.map(([, why]) => why).join("; ") }));
}
