// A case's own code. Whatever a button copies is a whole program.

const pythonBlock = (text) => element("pre", { tabIndex: 0 }, highlighted(text));

const copyable = (label, text) =>
  element("div", { className: "command" }, element("pre", { tabIndex: 0 }, text), copyButton(label, () => text));

const foldedProgram = (summary, label, text) =>
  element("div", { className: "command" },
    element("details", {}, element("summary", {}, summary), pythonBlock(text)), copyButton(label, () => text));

function diffOf(lines) {
  return element("pre", { className: "diff", tabIndex: 0 }, lines.map(([sign, parts]) =>
    element({ "-": "del", "+": "ins" }[sign] ?? "span", {}, `${sign} `,
      parts.map((part, place) => (part && place % 2 ? element("mark", {}, part) : part)))));
}

function scenarioCode({ change, program }) {
  return [change.length > 0 && diffOf(change), program && foldedProgram("The whole program", "Copy program", program)];
}

function reproducerOf(row, { scenarios, source }) {
  const hasWorkaround = scenarios.some(({ role }) => role === "workaround");
  const shown = scenarios.filter((each) => each.program && (each.role !== "control" || (!hasWorkaround && each.change.length)));
  const labels = { bug: "Reproducer ", workaround: "Workaround ", control: "The nearest code without the trigger " };
  return element("div", { className: "reproducer" },
    shown.map((each) => [element("h3", {}, labels[each.role], code(each.name)), element("p", {}, each.story), ...scenarioCode(each)]),
    source && foldedProgram(`The case's file, ${row.id}.py`, "Copy file", source),
  );
}
