// Keeps the page in step with its address, which holds the filters and the open cell.

const FILTERS = ["on", "q", "project", "tag", "status", "news"];
const PLACE = ["case", "scenario", "column", "backend"];
const DAY = 24 * 60 * 60 * 1000;

const form = document.getElementById("filters");
const dialog = document.getElementById("cell");
const sections = [...document.querySelectorAll(".matrix")];
const address = () => new URLSearchParams(location.hash.slice(1));

async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack(document.getElementById("payload").textContent);
const rows = data.tables.flatMap(({ lanes, rows }, table) => {
  const bodies = [...sections[table].querySelectorAll("tbody")];
  return rows.map((row, index) => ({ ...row, lanes, body: bodies[index] }));
});

function addressWith(names, values) {
  const parameters = address();
  for (const name of names) {
    if (values[name]) parameters.set(name, values[name]);
    else parameters.delete(name);
  }
  return `#${parameters}`;
}

function showNotice(id, text) {
  Object.assign(document.getElementById(id), { textContent: text, hidden: !text });
}

function showRows(found) {
  const shown = new Set(found.map(({ row }) => row));
  for (const row of rows) row.body.hidden = !shown.has(row);
  for (const old of document.querySelectorAll(".why, .group")) old.remove();
  const last = new Map();
  for (const { row: { body }, why, group } of found) {
    const table = body.parentElement;
    const before = last.get(table) ?? { body: table.tHead };
    if (before.body.nextElementSibling !== body) before.body.after(body);
    if (why) body.querySelector(".case th").append(element("p", { className: "why" }, why));
    if (group !== before.group) body.prepend(element("tr", { className: "group" }, element("th", {}, group)));
    last.set(table, { body, group });
  }
  for (const section of sections) section.hidden = !section.querySelector("tbody:not([hidden])");
  // The table with the best match comes first.
  [...last.keys()].map((table) => table.closest(".matrix")).reduce((before, section) => {
    if (before.compareDocumentPosition(section) & Node.DOCUMENT_POSITION_PRECEDING) section.before(before);
    return section;
  }, document.getElementById("legend"));
}

function applyFilters() {
  const filters = Object.fromEntries(new FormData(form));
  const { found, notice } = select(rows, filters);
  showRows(found);
  showNotice("answer", notice);
  document.getElementById("shown").value = `${found.length} of ${rows.length} cases`;
  document.getElementById("no-match").hidden = found.length > 0 || rows.length === 0 || notice !== "";
  return filters;
}

// Scrolls a wide table so that the chosen column, or else the newest release, is in view.
function revealColumn() {
  for (const section of sections) {
    const heads = [...section.querySelectorAll("thead th + th")];
    const head = heads.findLast((each) => each.dataset.column === (form.elements.on.value || section.dataset.newest));
    const scroller = section.querySelector(".scroller");
    if (head) scroller.scrollLeft += head.getBoundingClientRect().right - scroller.getBoundingClientRect().left - scroller.clientWidth + 8;
  }
}

// Gives what the address names and this run lacks.
function openPlace(parameters) {
  const [id, name, column, backend] = PLACE.map((key) => parameters.get(key));
  const named = rows.filter((each) => each.id === id);
  for (const row of named) {
    const lane = row.lanes.findIndex((each) => each[0] === column && (!backend || each[1] === backend));
    const scenario = row.scenarios.findIndex((each) => each.name === name);
    if (scenario >= 0 || lane < 0) row.body.querySelector("details").open = true;
    const line = row.body.querySelectorAll(".case, .scenario")[scenario + 1];
    // The panel hands the focus back to this cell when it closes.
    if (!dialog.open) focusCell(line.cells[lane + 1]);
    if (lane < 0) continue;
    showCell(dialog, data, { row, lane, scenario: row.scenarios[scenario] });
    return name && scenario < 0 ? [`scenario "${name}"`] : [];
  }
  dialog.close();
  if (id && !named.length) return [`case "${id}"`];
  return column ? [`column "${column}"${backend ? ` on ${backend}` : ""}`] : [];
}

function followAddress() {
  const parameters = address();
  const unknown = [];
  // With no case, a column is the one to filter by.
  if (!parameters.has("case") && parameters.has("column")) {
    history.replaceState(null, "", addressWith(["on", "column"], { on: parameters.get("column") }));
    return followAddress();
  }
  for (const name of FILTERS) {
    const control = form.elements[name];
    control.value = parameters.get(name) ?? "";
    if (control.selectedIndex < 0) {
      unknown.push(`${name === "on" ? "column" : name} "${parameters.get(name)}"`);
      control.value = "";
    }
  }
  applyFilters();
  revealColumn();
  unknown.push(...openPlace(parameters));
  showNotice("stale", unknown.length ? `This run has no ${unknown.join(" and no ")}, so that part of the link is ignored.` : "");
}

// All panels share one step of the history, so that Back closes a panel but they do not pile up.
function goToPanel(hash) {
  history[history.state?.isPanel ? "replaceState" : "pushState"]({ isPanel: true }, "", hash);
  openPlace(address());
}

function openClickedCell(event) {
  const cell = event.target.closest("tr:not(.about) > td");
  if (!cell) return;
  const row = rows.find((each) => each.body.contains(cell));
  const [column, backend] = row.lanes[cell.cellIndex - 1];
  const scenario = row.scenarios[[...row.body.querySelectorAll(".scenario")].indexOf(cell.parentElement)];
  goToPanel(addressWith(PLACE, { case: row.id, scenario: scenario?.name, column, backend }));
}

function addReproducer(event) {
  const row = rows.find((each) => each.body.contains(event.target));
  if (row.body.querySelector(".reproducer")) return;
  row.body.append(element("tr", { className: "about" }, element("td", {}, reproducerOf(row))));
}

for (const section of sections) {
  const scroller = section.querySelector(".scroller");
  const table = scroller.firstElementChild;
  table.addEventListener("click", openClickedCell);
  table.addEventListener("toggle", addReproducer, true);
  enableKeyboard(table);
  new ResizeObserver(() => scroller.classList.toggle("fits", table.offsetWidth <= scroller.clientWidth)).observe(section);
}
form.addEventListener("input", (event) => {
  history.replaceState(history.state, "", addressWith(FILTERS, applyFilters()));
  showNotice("stale", "");
  if (event.target.name === "on") revealColumn();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  history.replaceState(history.state, "", addressWith(FILTERS, {}));
  followAddress();
});
// The box takes several lines only so that a pasted log keeps them.
form.elements.q.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && event.preventDefault());
document.getElementById("verdict").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goToPanel(addressWith(PLACE, Object.fromEntries(new URLSearchParams(link.hash.slice(1)))));
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => dialog.open || history.replaceState(history.state, "", addressWith(PLACE, {})));
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target === form.elements.q) return;
  event.preventDefault();
  form.elements.q.focus();
});

// A nightly that has stopped leaves its last page up, and that must not pass for today's.
const age = Math.floor((Date.now() - Date.parse(document.querySelector("time").dateTime)) / DAY);
if (age >= 2) document.getElementById("age").append(pill("", `${age} days old`));

form.hidden = false;
followAddress();
