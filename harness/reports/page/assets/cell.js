// The panel of one cell.

const pill = (state, text = state) => element("span", { className: `pill ${state}` }, text);
const prose = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? code(part) : part));
const folded = (label, text) =>
  element("details", {}, element("summary", {}, label), element("pre", { tabIndex: 0 }, text));
const dateText = (date) => date?.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC") || "an unknown date";
// A pattern reads as it would in a header: as a TOML literal string, with single backslashes.
const valueText = (value) =>
  typeof value === "string" && /^[^']*\\[^']*$/.test(value) ? `'${value}'` : JSON.stringify(value);
const ruleText = (rule) =>
  `{ ${Object.entries(rule).map(([key, value]) => `${key} = ${valueText(value)}`).join(", ")} }`;

function expectation(scenario, result) {
  if (result.expected) return code(result.expected);
  if (!RAN.includes(result.status)) return "";
  // A failure that is not news and has no rule is a plain script's, or is masked.
  return result.news || (result.status === "passed" && scenario.rules.length) ? "a pass" : "";
}

function changeText([before, since, differences], result) {
  const move = before === result.status ? "Another signature than" : `Was ${before}`;
  const compared = RAN.includes(result.status);
  const cause = differences.length ? `What differs: ${differences.join(", ")}.` : "No package differs.";
  return `${move} on ${dateText(since)}. ${compared ? cause : ""}`;
}

function facts(scenario, result, [python, device]) {
  const seconds = result.duration ? `, in ${result.duration.toFixed(1)} s` : "";
  const rows = {
    "Expected": expectation(scenario, result),
    "Masked by": result.masked_by?.join(", "),
    "History": result.change && changeText(result.change, result),
    "Unstable": result.unstable && "Runs with nothing changed between them disagreed.",
    "Attempts": result.attempts && `${result.failures ?? 0} of ${result.attempts} failed`,
    [result.cached ? "Cached from" : "Date"]: dateText(result.date) + seconds,
    "Machine": [python && `Python ${python}`, device].filter(Boolean).join(", "),
  };
  const shown = Object.entries(rows).filter(([, value]) => value);
  return element("dl", {}, shown.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

function packageList([, , packages, commits]) {
  const commitOf = new Map(commits);
  const lines = packages.map(([name, version]) =>
    `${name}==${version}${commitOf.has(name) ? `  # commit ${commitOf.get(name)}` : ""}`);
  return lines.length > 0 && folded(`Packages (${lines.length})`, lines.join("\n"));
}

function printedSection([index, marked], data) {
  const rows = data.texts[index].replace(/\n$/, "").split("\n");
  const lines = rows.map((row, n) => (marked.includes(n) ? element("mark", {}, `${row}\n`) : `${row}\n`));
  const label = marked.length ? "Printed (the marked lines differ between columns)" : "Printed";
  return element("details", { open: true },
    element("summary", {}, label), element("pre", { className: "printed", tabIndex: 0 }, lines));
}

function scenarioSection(scenario, result, data) {
  const heading = element("h3", {},
    scenario.role === "workaround" && result?.status === "reproduced" ? pill("reproduced", "fails") : pill(result?.status ?? "untested"),
    code(scenario.name),
    element("span", { className: "chip" }, scenario.role),
    result?.news && element("span", { className: `kind kind-${result.news}` }, `news: ${result.news}`),
  );
  if (!result) return element("section", {}, heading, element("p", {}, "This run has no result for it."));
  const environment = data.environments[result.environment];
  const detail = data.texts[result.detail];
  const output = data.texts[result.output];
  return element("section", {},
    heading,
    detail && element("pre", { className: "detail", tabIndex: 0 }, detail),
    result.printed && printedSection(result.printed, data),
    facts(scenario, result, environment),
    output && folded("Traceback and output", output),
    scenario.rules.length > 0 && folded(`Its rules, as the header has them`, scenario.rules.map(ruleText).join("\n")),
    packageList(environment),
    scenarioCode(scenario),
    result.command && copyable("Copy command", result.command),
  );
}

function trailSection(row, [column, backend], data) {
  const trail = data.trails.find((t) => t[0] === row.id && t[1] === column && t[2] === backend);
  const nights = trail?.[3].map((state, night) =>
    element("li", {}, pill(state, `${data.earlierRuns[night]?.slice(0, 10)} ${state}`)));
  return trail && element("section", {}, element("h3", {}, "Earlier runs"), element("ol", {}, nights));
}

function showCell(dialog, data, { row, lane, scenario }) {
  const [column, backend] = row.lanes[lane];
  const hasNews = (each) => Number(Boolean(each.results[lane]?.news));
  const { scenarios: all, source } = data.rows[row.place];
  const scenarios = scenario ? [scenario] : all.toSorted((a, b) => hasNews(b) - hasNews(a));
  const kept = row.kept[lane] !== "untested" && row.kept[lane];
  dialog.replaceChildren(element("div", {},
    element("header", {},
      element("div", {},
        element("h2", { id: "cell-title" }, prose(row.title || row.id)),
        element("p", {}, `${row.id} on ${column} (${backend}) `,
          HAS_PAGES && link(row.item.querySelector("a").href, "The page of this bug"))),
      copyButton("Copy link", () => location.href),
      element("button", { type: "button", autofocus: true, onclick: () => dialog.close() }, "Close")),
    kept && element("section", {}, element("p", {}, pill(kept), " in an earlier run on the same versions. This run left the cell out.")),
    scenarios.map((each) => scenarioSection(each, each.results[lane], data)),
    source && element("section", {}, foldedProgram("The case's file", "Copy file", source)),
    trailSection(row, row.lanes[lane], data),
  ));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // The header stays in place, and would cover what the keyboard moves back to.
  dialog.style.scrollPaddingTop = `${dialog.querySelector("header").offsetHeight + 8}px`;
}
