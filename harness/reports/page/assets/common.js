// What every page uses. Text enters a page through text nodes only.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const code = (text) => element("code", {}, text);
const link = (href, text) => element("a", { href }, text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

async function copy(button, text) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // A page served over plain http has no clipboard, and a prompt would lose the line breaks.
    const area = element("textarea", { value: text, readOnly: true });
    button.after(area);
    area.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
    area.remove();
    button.focus();
  }
  setTimeout(() => (button.textContent = label), 1500);
}

const copyButton = (label, text) =>
  element("button", { type: "button", onclick: (event) => copy(event.currentTarget, text()) }, label);

const PYTHON = /(#.*)|("""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\b(and|as|assert|class|def|elif|else|except|finally|for|from|if|import|in|is|lambda|not|or|raise|return|try|while|with|yield)\b/;

function highlighted(source) {
  const kinds = ["", "comment", "string", "keyword"];
  return source.split(PYTHON).flatMap((part, place) => {
    if (!part) return [];
    return place % 4 ? element("span", { className: kinds[place % 4] }, part) : part;
  });
}

// A nightly that has stopped leaves its last page up, and that must not pass for today's.
const age = Math.floor((Date.now() - Date.parse(document.getElementById("run-date").dateTime)) / (24 * 60 * 60 * 1000));
if (age >= 2) document.getElementById("age").append(element("span", { className: "chip" }, `${age} days old`));
