// Keeps the page in step with its address, which holds the filters and the open cell.

const FILTERS = ["q", "project", "tag", "status", "news"];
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
  return rows.map((row, index) => ({ ...row, lanes, body: bodies[index], index: indexCase(row, data.texts) }));
});

function addressWith(names, values) {
  const parameters = address();
  for (const name of names) {
    if (values[name]) parameters.set(name, values[name]);
    else parameters.delete(name);
  }
  return `#${parameters}`;
}

function applyFilters() {
  const filters = Object.fromEntries(new FormData(form));
  const query = parseQuery(filters.q);
  for (const row of rows) row.body.hidden = !matchesFilters(row, query, filters);
  for (const section of sections) section.hidden = !section.querySelector("tbody:not([hidden])");
  const shown = rows.filter((row) => !row.body.hidden).length;
  document.getElementById("shown").value = `${shown} of ${rows.length} cases`;
  document.getElementById("no-match").hidden = shown > 0 || rows.length === 0;
  return filters;
}

function openPlace(parameters) {
  const [id, name, column, backend] = PLACE.map((key) => parameters.get(key));
  for (const row of rows.filter((each) => each.id === id)) {
    const lane = row.lanes.findIndex((each) => each[0] === column && each[1] === backend);
    const scenario = row.scenarios.findIndex((each) => each.name === name);
    if (scenario >= 0 || lane < 0) row.body.querySelector("details").open = true;
    const line = row.body.querySelectorAll(".case, .scenario")[scenario + 1];
    // The panel hands the focus back to this cell when it closes.
    if (!dialog.open) focusCell(line.cells[lane + 1]);
    if (lane >= 0) return showCell(dialog, data, { row, lane, scenario: row.scenarios[scenario] });
  }
  dialog.close();
}

function followAddress() {
  const parameters = address();
  for (const name of FILTERS) {
    const control = form.elements[name];
    control.value = parameters.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  applyFilters();
  openPlace(parameters);
}

function openClickedCell(event) {
  const cell = event.target.closest("tr:not(.about) > td");
  if (!cell) return;
  const row = rows.find((each) => each.body.contains(cell));
  const [column, backend] = row.lanes[cell.cellIndex - 1];
  const scenario = row.scenarios[[...row.body.querySelectorAll(".scenario")].indexOf(cell.parentElement)];
  history.pushState(null, "", addressWith(PLACE, { case: row.id, scenario: scenario?.name, column, backend }));
  openPlace(address());
}

for (const section of sections) {
  const scroller = section.querySelector(".scroller");
  const table = scroller.firstElementChild;
  table.addEventListener("click", openClickedCell);
  enableKeyboard(table);
  new ResizeObserver(() => scroller.classList.toggle("fits", table.offsetWidth <= scroller.clientWidth)).observe(section);
}
form.addEventListener("input", () => history.replaceState(null, "", addressWith(FILTERS, applyFilters())));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  history.replaceState(null, "", addressWith(FILTERS, {}));
  followAddress();
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", addressWith(PLACE, {})));
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target.matches("input, select")) return;
  event.preventDefault();
  form.elements.q.focus();
});

// A nightly that has stopped leaves its last page up, and that must not pass for today's.
const age = Math.floor((Date.now() - Date.parse(document.querySelector("time").dateTime)) / DAY);
if (age >= 2) document.getElementById("age").append(pill("", `${age} days old`));

form.hidden = false;
followAddress();
