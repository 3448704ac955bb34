// The status table. It comes as text, and a row is built when it is first shown.

const ROWS_AT_FIRST = 200;
const ROWS_WHILE_TYPING = 20;
const moreRows = element("button", { type: "button", className: "show-more", hidden: true });
let sections;

function tableSections() {
  if (sections) return sections;
  const source = document.getElementById("table-source");
  const ids = data.order.flat().values();
  const frame = source.textContent.replace(/<tbody[^]*?<\/tbody>/g, (html) => {
    rowsById.get(ids.next().value).html = html;
    return "";
  });
  source.insertAdjacentHTML("afterend", frame);
  source.parentElement.append(moreRows);
  sections = [...document.querySelectorAll(".matrix")];
  for (const section of sections) {
    const scroller = section.querySelector(".scroller");
    const table = scroller.firstElementChild;
    table.addEventListener("click", openClickedCell);
    table.addEventListener("toggle", addReproducer, true);
    table.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && uncover(target, scroller));
    enableKeyboard(table);
    new ResizeObserver(() => scroller.classList.toggle("fits", table.offsetWidth <= scroller.clientWidth)).observe(section);
  }
  return sections;
}

function bodyOf(row) {
  if (!row.body) {
    row.body = element("table", { innerHTML: row.html }).tBodies[0];
    for (const cell of row.body.querySelectorAll("th + td")) cell.tabIndex = 0;
  }
  return row.body;
}

const rowOf = (node) => rows.find((row) => row.body?.contains(node));

// `wanted` is a row that an address names, which is shown whatever the filters are.
function showTable(selection, wanted, limit = selection?.isNarrowed ? ROWS_WHILE_TYPING : ROWS_AT_FIRST) {
  const groups = selection?.groups.filter(({ isMinor }) => !isMinor || selection.isNarrowed || selection.groups.length === 1);
  const all = groups?.flatMap(({ title, found }) => found.map((each) => ({ ...each, title }))) ?? entriesOf(data.order.flat().map((id) => rowsById.get(id)));
  const shown = all.slice(0, limit);
  if (wanted && !shown.some(({ row }) => row === wanted)) shown.push({ row: wanted });
  tableSections().forEach((section, place) => {
    const table = section.querySelector("table");
    let above = "";
    const bodies = shown.filter(({ row }) => row.table === place).map(({ row, why, title }) => {
      const body = bodyOf(row);
      for (const old of body.querySelectorAll(".why, .group")) old.remove();
      if (why) body.querySelector(".case th").append(element("p", { className: "why" }, why));
      if (title && title !== above) body.prepend(element("tr", { className: "group" }, element("th", {}, title)));
      above = title;
      return body;
    });
    for (const old of [...table.tBodies]) old.remove();
    table.append(...bodies);
    section.hidden = !bodies.length;
    section.querySelector(".scroller").scrollTop = 0;
  });
  // The table with the best match comes first.
  const first = sections[shown[0]?.row.table];
  if (first && first !== document.querySelector(".matrix")) document.querySelector(".matrix").before(first);
  moreRows.hidden = all.length <= limit;
  moreRows.textContent = "Show more rows";
  moreRows.onclick = () => {
    showTable(selection, wanted, limit + ROWS_AT_FIRST);
    focusCell(all[limit].row.body.querySelector(".case th"));
  };
}

// Scrolls a wide table so that the chosen column, or else the newest release, is in view.
function revealColumn(column) {
  for (const section of sections) {
    const heads = [...section.querySelectorAll("thead th + th")];
    const head = heads.findLast((each) => each.dataset.column === (column || section.dataset.newest));
    const scroller = section.querySelector(".scroller");
    if (head) scroller.scrollLeft += head.getBoundingClientRect().right - scroller.getBoundingClientRect().left - scroller.clientWidth + 8;
  }
}

// The browser takes a cell for visible while the fixed column or the header lies over it.
function uncover(target, scroller) {
  const box = target.getBoundingClientRect();
  const line = target.closest("tr");
  if (target.matches("td")) {
    const name = line.cells[0].getBoundingClientRect();
    const view = scroller.getBoundingClientRect();
    // On a phone the name is above its cells.
    const left = name.bottom > box.top + 1 ? name.right : view.left;
    scroller.scrollLeft += Math.min(box.left - left - 6, 0) || Math.max(box.right - view.left - scroller.clientWidth + 6, 0);
  }
  const hidden = box.top - line.closest("table").tHead.getBoundingClientRect().bottom - 6;
  if (hidden < -6) (scroller.classList.contains("fits") ? window : scroller).scrollBy(0, hidden);
}

function openClickedCell(event) {
  const cell = event.target.closest("tr:not(.about) > td");
  if (!cell) return;
  const row = rowOf(cell);
  const [column, backend] = row.lanes[cell.cellIndex - 1];
  const scenario = cell.parentElement.matches(".scenario") && cell.parentElement.querySelector("code").textContent;
  focusCell(cell);
  goToPanel({ case: row.id, scenario, column, backend });
}

async function addReproducer(event) {
  const row = rowOf(event.target);
  const cells = await cellData();
  if (!row || row.body.querySelector(".reproducer")) return;
  row.body.append(element("tr", { className: "about" }, element("td", {}, reproducerOf(row, cells.rows[row.place]))));
}
