// A case's own code, to copy: the reproducer, and each workaround with its variables.

const shellWord = (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function copyable(label, text) {
  return element("div", { className: "command" }, element("pre", { tabIndex: 0 }, text), copyButton(label, text));
}

function scenarioCode({ env, code: text }) {
  const variables = Object.entries(env).map(([name, value]) => `export ${shellWord(name)}=${shellWord(value)}`);
  return [variables.length > 0 && copyable("Copy variables", variables.join("\n")), text && copyable("Copy code", text)];
}

function reproducerOf(row) {
  const shown = row.scenarios.filter((each) => each.role !== "control" && (each.code || Object.keys(each.env).length));
  const heading = (each) => element("h4", {}, each.role === "bug" ? "Reproducer " : "Workaround ", code(each.name));
  return element("div", { className: "reproducer" },
    shown.flatMap((each) => [heading(each), element("p", {}, each.story), ...scenarioCode(each)]),
    row.source && element("h4", {}, "The whole file ", code(`${row.id}.py`)),
    row.source && copyable("Copy file", row.source),
  );
}
