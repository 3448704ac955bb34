// Tab stops once in each row; the arrow keys reach the rest.

function focusCell(cell) {
  const target = cell.querySelector("summary") ?? cell;
  if (target === cell && !cell.hasAttribute("tabindex")) cell.tabIndex = -1;
  target.focus();
}

function neighbour(table, cell, key) {
  const cells = cell.parentElement.cells;
  if (key === "ArrowLeft") return cell.previousElementSibling;
  if (key === "ArrowRight") return cell.nextElementSibling;
  if (key === "Home") return cells[0];
  if (key === "End") return cells[cells.length - 1];
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!step) return null;
  const rows = [...table.tBodies].flatMap((body) =>
    body.querySelector("details").open ? [...body.querySelectorAll(".case, .scenario")] : [body.querySelector(".case")]);
  return rows[rows.indexOf(cell.parentElement) + step]?.cells[cell.cellIndex];
}

function enableKeyboard(table) {
  table.setAttribute("role", "grid");
  table.addEventListener("keydown", (event) => {
    const cell = event.target.closest("td, th");
    if (!cell || cell.closest(".about") || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = neighbour(table, cell, event.key);
    if (next) focusCell(next);
    else if (cell.matches("td") && ["Enter", " "].includes(event.key)) cell.click();
    else return;
    event.preventDefault();
  });
}
