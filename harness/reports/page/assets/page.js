// Keeps the page in step with its address.

const form = document.getElementById("filters");
const box = form.elements.q;
const dialog = document.getElementById("cell");
const narrowingBar = document.getElementById("narrowing");
// The address that is drawn, without its open cell. Opening and closing a panel draws nothing anew.
let drawn;
// The search that is in the box, as the address has it.
let shared = {};
let selection;

const isListing = (view) => view === "bugs" || view === "table";
const searchOf = ({ q, cases }) => JSON.stringify([q || "", cases || ""]);

function showNotice(id, [lead, ...rest]) {
  const parts = rest.filter(Boolean).flatMap((part) => [part, " "]);
  const notice = document.getElementById(id);
  notice.replaceChildren(...(parts.length ? [element("b", {}, lead), " ", ...parts] : [lead ?? ""]));
  notice.hidden = !lead;
}

function countText(found) {
  if (!KNOWN) return `${found.length} of ${counted(rows.length, "case")}`;
  return `${selection ? `${knownAmong(found)} of ` : ""}${counted(KNOWN, "known bug")}`;
}

function draw(view) {
  for (const name of VIEWS) document.getElementById(name).classList.toggle("current", name === view);
  for (const tab of document.querySelectorAll("#views a")) tab.ariaCurrent = tab.getAttribute("href") === `#${view}` ? "page" : null;
  narrowingBar.hidden = !isListing(view);
  narrowingBar.classList.toggle("in-table", view === "table");
  box.classList.toggle("lines", box.value.trim().includes("\n"));
  const filters = { ...Object.fromEntries(FILTERS.map((name) => [name, form.elements[name].value])), cases: shared.cases || undefined };
  selection = Object.values(filters).some((value) => value?.trim()) ? select(filters) : undefined;
  shared = selection?.shared ?? {};
  const isAnswered = isListing(view) && selection;
  showNotice("answer", isAnswered ? selection.notice : []);
  showNotice("no-match", isAnswered && !selection.groups.length && !selection.notice.length ? [selection.nothing] : []);
  if (!isListing(view)) return;
  const listed = selection?.groups.filter(({ isMinor }) => !isMinor || selection.isNarrowed).flatMap(({ found }) => found);
  document.getElementById("shown").value = countText(listed ?? entriesOf(rows));
  if (view === "bugs") showList(selection);
  else showTable(selection);
}

// Gives what the address names and this run lacks.
async function openPlace(parameters) {
  const [id, name, given, backend] = PLACE.map((key) => parameters.get(key));
  const row = rowsById.get(id);
  if (!row) {
    dialog.close();
    return id ? [`case "${id}"`] : [];
  }
  const cells = await cellData();
  const { scenarios } = cells.rows[row.place];
  const column = row.lanes.some(([each]) => each === given) ? given : columnNamed(given);
  const lane = row.lanes.findIndex((each) => each[0] === column && (!backend || each[1] === backend));
  const scenario = scenarios.findIndex((each) => each.name === name);
  // The panel hands the focus back when it closes: to what was clicked, or else to its cell.
  if (viewOf(parameters) === "table" && !dialog.open && (lane < 0 || !history.state?.isPanel || document.activeElement === document.body)) {
    if (!row.body?.isConnected) showTable(selection, row);
    if (scenario >= 0 || lane < 0) row.body.querySelector("details").open = true;
    const cell = row.body.querySelectorAll(".case, .scenario")[scenario + 1].cells[lane + 1];
    cell.scrollIntoView({ block: lane < 0 ? "center" : "nearest", inline: "nearest" });
    focusCell(cell);
  }
  if (lane < 0) {
    dialog.close();
    return column ? [`column "${column}"${backend ? ` on ${backend}` : ""}`] : [];
  }
  showCell(dialog, cells, { row, lane, scenario: scenarios[scenario] });
  return name && scenario < 0 ? [`scenario "${name}"`] : [];
}

function readFilters(parameters) {
  const unknown = [];
  const search = { q: parameters.get("q"), cases: parameters.get("cases") };
  // The address has only what a pasted text found, so the text itself stays in the box.
  if (searchOf(search) !== searchOf(shared)) {
    box.value = search.q ?? "";
    shared = search;
  }
  for (const name of FILTERS.filter((each) => each !== "q")) {
    const control = form.elements[name];
    const value = parameters.get(name) ?? "";
    control.value = name === "on" ? columnNamed(value) : value;
    if (control.selectedIndex < 0) {
      unknown.push(`${name === "on" ? "column" : name} "${value}"`);
      control.value = "";
    }
  }
  return unknown;
}

async function followAddress() {
  // With no case, a column is the one to filter by.
  if (!address().has("case") && address().has("column")) rewriteAddress({ on: address().get("column"), column: "" });
  const parameters = address();
  const view = viewOf(parameters);
  const unknown = [];
  if (drawn !== addressWith(without(PLACE))) {
    unknown.push(...readFilters(parameters));
    draw(view);
    // An older link may hold a whole traceback, which must not be passed on.
    if (parameters.get("q") && parameters.get("q") !== shared.q) rewriteAddress({ q: shared.q, cases: shared.cases });
    drawn = addressWith(without(PLACE));
    if (view === "table") revealColumn(form.elements.on.value);
    if (view === "upgrade") unknown.push(...showUpgrade(parameters));
    if (view === "libraries") unknown.push(...showLibraries(parameters));
  }
  for (const name of ["libraries", "downstream"]) if (parameters.has(name) && !VIEWS.includes(name)) unknown.push(`section "${name}"`);
  unknown.push(...(await openPlace(parameters)));
  showNotice("stale", unknown.length ? [`This run has no ${unknown.join(" and no ")}, so that part of the link is ignored.`] : []);
}

// A panel is one step of the history, so that Back closes it, and closing it takes the step back.
let leavingPanel;
// Where the reader was. Going back to an address like #table moves the focus and the page.
let beforePanel;

function leavePanel() {
  if (dialog.open || !address().has("column")) return;
  if (!history.state?.isPanel) return rewriteAddress(without(PLACE));
  leavingPanel = new Promise((done) => addEventListener("popstate", done, { once: true }));
  history.back();
}

async function goToPanel(place) {
  const here = { opener: document.activeElement, top: scrollY };
  await leavingPanel;
  beforePanel = here;
  // The step before must have no panel, or it would open again.
  if (!history.state?.isPanel && address().has("case")) rewriteAddress(without(PLACE));
  history[history.state?.isPanel ? "replaceState" : "pushState"]({ isPanel: true }, "", addressWith({ ...without(PLACE), ...place }));
  openPlace(address());
}

// The box and the first results are in view, wherever the reader had scrolled to.
function revealResults() {
  const top = form.getBoundingClientRect().top;
  if (top < 0 || narrowingBar.getBoundingClientRect().bottom > innerHeight * 0.7) scrollBy(0, top - 8);
}

function filtersChanged(control) {
  const view = isListing(viewOf(address())) ? viewOf(address()) : "bugs";
  if (control === box) {
    shared = {};
    const pins = pinsOfLock(box.value);
    if (pins !== box.value) box.value = pins;
  }
  draw(view);
  const values = Object.fromEntries(FILTERS.map((name) => [name, form.elements[name].value]));
  rewriteAddress({ ...values, ...without(PLACE), q: shared.q, cases: shared.cases }, view);
  drawn = addressWith({});
  showNotice("stale", []);
  if (view === "table" && control.name === "on") revealColumn(control.value);
  if (control === box) revealResults();
}

async function openFile(file) {
  box.value = await textOfFile(file);
  filtersChanged(box);
}

for (const name of FILTERS) form.elements[name].addEventListener("input", ({ target }) => filtersChanged(target));
document.getElementById("lock").addEventListener("change", async ({ target }) => {
  if (target.files[0]) await openFile(target.files[0]);
  target.value = "";
});
form.addEventListener("dragover", (event) => event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files[0]) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  for (const name of FILTERS) form.elements[name].value = "";
  filtersChanged(box);
});
// The box takes several lines only so that a pasted log keeps them.
box.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && event.preventDefault());
document.getElementById("share").addEventListener("click", ({ target }) => copy(target, location.href));

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);
document.getElementById("views").addEventListener("click", (event) => {
  const view = event.target.closest("a[href^='#']")?.hash.slice(1);
  if (!view || !isPlainClick(event)) return;
  event.preventDefault();
  history.pushState(null, "", addressWith(without([...PLACE, "package", "from", "to", "jax"]), view));
  followAddress();
});
document.getElementById("verdict").addEventListener("click", (event) => {
  const place = event.target.closest("a");
  if (!place || !isPlainClick(event)) return;
  event.preventDefault();
  goToPanel(Object.fromEntries(new URLSearchParams(place.hash.slice(1))));
});
span?.addEventListener("input", ({ target }) => {
  rewriteAddress(target.name === "package" ? { package: target.value, from: "", to: "" } : Object.fromEntries(new FormData(span)));
  followAddress();
});
myJax?.addEventListener("input", () => {
  rewriteAddress({ jax: myJax.value });
  followAddress();
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", leavePanel);
addEventListener("hashchange", async () => {
  const before = drawn;
  await followAddress();
  if (beforePanel && drawn === before && !address().has("case")) {
    beforePanel.opener.focus({ preventScroll: true });
    scrollTo(0, beforePanel.top);
  }
  if (!dialog.open) beforePanel = undefined;
  if (drawn !== before && !address().has("case") && form.getBoundingClientRect().top < 0) form.scrollIntoView();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === box) return;
  event.preventDefault();
  box.focus();
});

// The box is there before the script is, and may have been typed into.
const typedEarly = !address().has("q") && !address().has("cases") && box.value;
await followAddress();
if (typedEarly) filtersChanged(box);
form.ariaBusy = "false";
