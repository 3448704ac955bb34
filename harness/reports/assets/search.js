// Decides which cases a search and the filters leave in view.

const MAX_QUERY_LENGTH = 20000;
// A shorter failure, such as "timeout", would be found inside too many pasted logs.
const MIN_QUOTED_LENGTH = 20;
const EXCEPTION_LABEL = /\b(\w*(?:Error|Exception)):\s*/g;

const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();

// A header's patterns are Python's. One that JavaScript cannot read finds nothing.
function compilePattern(pattern) {
  const [, flags = "", body] = String(pattern).match(/^(?:\(\?([aims]+)\))?(.*)$/s);
  const source = body.replace(/\\.|\(\?P</gs, (part) => ({ "\\A": "^", "\\Z": "$", "(?P<": "(?<" })[part] ?? part);
  try {
    return new RegExp(source, flags.includes("i") ? "ims" : "ms");
  } catch {
    return /(?!)/;
  }
}

function indexCase(row, texts) {
  const results = row.scenarios.flatMap((scenario) => scenario.results).filter(Boolean);
  const failed = results.filter((result) => !["passed", "skipped"].includes(result.status));
  const failures = [...new Set(failed.map((result) => result.detail))].map((index) =>
    plain(texts[index].split("\n", 1)[0]),
  );
  const rules = row.scenarios.flatMap((scenario) => scenario.rules).map((rule) => ({
    names: [rule.raises ?? [], rule.signal ?? []].flat().map((name) => String(name).split(".").pop()),
    pattern: rule.match ? compilePattern(rule.match) : null,
  }));
  const news = new Set(results.flatMap((result) => [
    result.news, result.news && "any", result.change && "moved", result.unstable && "unstable",
  ]));
  const about = [row.id, row.title, row.description, row.issue, ...row.tags];
  const names = row.scenarios.map((scenario) => scenario.name);
  return { text: plain([...about, ...names, ...failures].join(" ")), failures, rules, news };
}

function parseQuery(typed) {
  const raw = typed.slice(0, MAX_QUERY_LENGTH).trim();
  const labels = [...raw.matchAll(EXCEPTION_LABEL)];
  return {
    text: plain(raw),
    words: plain(raw).split(" "),
    tokens: new Set(raw.match(/\w+/g)),
    namesAnException: labels.length > 0,
    // A pattern may be anchored to the start of the message, which follows the class's name.
    messages: [raw, ...labels.map((label) => raw.slice(label.index + label[0].length))],
  };
}

function matchesRule(query, { names, pattern }) {
  const named = names.some((name) => query.tokens.has(name));
  if (!pattern) return named;
  if (names.length && query.namesAnException && !named) return false;
  return query.messages.some((message) => pattern.test(message));
}

function matchesQuery(query, index) {
  return (
    query.words.every((word) => index.text.includes(word)) ||
    index.rules.some((rule) => matchesRule(query, rule)) ||
    index.failures.some((line) => line.length >= MIN_QUOTED_LENGTH && query.text.includes(line))
  );
}

function matchesFilters(row, query, { project, tag, status, news }) {
  return (
    (!project || row.project === project) &&
    (!tag || row.tags.includes(tag)) &&
    (!status || row.states.includes(status)) &&
    (!news || row.index.news.has(news)) &&
    matchesQuery(query, row.index)
  );
}
