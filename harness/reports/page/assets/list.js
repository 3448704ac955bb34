// Draws groups of bugs. Only a few are drawn until more are asked for, so that typing stays quick.

const SHORT_LIST = 8;
const NEXT_PAGE = 200;

function itemOf({ row, why }) {
  const item = row.item.cloneNode(true);
  if (why) item.firstElementChild.append(element("p", { className: "why" }, why));
  return item;
}

// A cause that the groups `above` have counted is not counted again.
function groupOf(title, found, first, above = []) {
  const added = (some) => knownAmong([...above, ...some]) - knownAmong(above);
  const list = element("ul", { className: "bugs" }, found.slice(0, first).map(itemOf));
  const known = added(found);
  const heading = element("h2", {}, title, " ", known > 0 && element("span", { className: "number" }, `${known}`));
  const more = element("button", { type: "button" });
  const update = () => {
    const drawn = list.childElementCount;
    const left = known - added(found.slice(0, drawn));
    more.textContent = left ? `Show ${left}${drawn ? " more" : ""}` : `Show ${counted(found.length - drawn, "case")}, not counted`;
    more.hidden = drawn >= found.length;
  };
  more.addEventListener("click", () => {
    const next = found.slice(list.childElementCount).slice(0, NEXT_PAGE).map(itemOf);
    list.append(...next);
    next[0].querySelector("a").focus({ preventScroll: true });
    update();
  });
  update();
  return element("section", { className: "bug-group card" }, heading, list, more);
}

// With no selection, the list is the one that the page came with.
function showList(selection) {
  const groups = (selection?.groups ?? []).map(({ title, found, isMinor }, place) => {
    const above = selection.groups.slice(0, place).flatMap((group) => group.found);
    if (selection.isNarrowed || found.length <= 3) return groupOf(title || "Best match first", found, SHORT_LIST, above);
    const leading = title ? found.filter(({ row }) => row.leads).length : 0;
    return groupOf(title || "Most important first", found, place || isMinor ? 0 : Math.min(leading || SHORT_LIST, SHORT_LIST), above);
  });
  document.getElementById("found").replaceChildren(...groups);
  document.getElementById("found").hidden = !selection;
  document.getElementById("opening").hidden = Boolean(selection);
  document.querySelector("#bugs .key").hidden = Boolean(selection) && !groups.length;
}
