// The address holds the view, the filters and the open cell, as in #table&project=flax.

const VIEWS = [...document.querySelectorAll(".view")].map((view) => view.id);
const FILTERS = ["on", "q", "project", "tag", "status", "news"];
const PLACE = ["case", "scenario", "column", "backend"];

const address = () => new URLSearchParams(location.hash.slice(1));

// A link from before there were views names none, and meant the table.
function viewOf(parameters) {
  const named = VIEWS.find((name) => parameters.get(name) === "");
  return named ?? (["case", "column", "on", "status", "news"].some((name) => parameters.has(name)) ? "table" : FIRST_VIEW);
}

// The present address with these values. An empty one takes its name out.
function addressWith(values, view = viewOf(address())) {
  const parameters = address();
  for (const name of VIEWS) if (parameters.get(name) === "") parameters.delete(name);
  for (const [name, value] of Object.entries(values)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  return `#${[view, `${parameters}`.replaceAll("%2C", ",")].filter(Boolean).join("&")}`;
}

const without = (names) => Object.fromEntries(names.map((name) => [name, ""]));
const rewriteAddress = (values, view) => history.replaceState(history.state, "", addressWith(values, view));

// `latest` also goes by the release that it was in this run.
function columnNamed(name) {
  const lanes = data.lanes.flat();
  return (lanes.find(([column]) => column === name) ?? lanes.find(([, , jax]) => jax && jax === name))?.[0] ?? name;
}
