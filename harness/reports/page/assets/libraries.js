// The table of libraries: the newest set for the JAX that is chosen, and what it says of typed versions.

const myJax = document.getElementById("my-jax");
const pairings = [...document.querySelectorAll("#libraries .pairing")];

// For a notice: each pinned library whose bar does not say "works" at the pinned JAX.
function pairNotes(pins) {
  const isPinned = (name, version) => pins.has(name) && compareReleases(releaseOf(version) ?? [], pins.get(name)) === 0;
  const jax = [...(myJax?.options ?? [])].find(({ value }) => isPinned("jax", value));
  if (!jax) return [];
  const column = myJax.length - jax.index;
  const broken = pairings.filter(({ dataset }) => isPinned(dataset.library, dataset.version)).flatMap((pairing) => {
    const covers = ({ style }) => {
      const start = Number(style.gridColumnStart);
      return start <= column && column < start + Number(style.gridColumnEnd.replace("span", ""));
    };
    const state = [...pairing.querySelectorAll("[data-state]")].find(covers)?.dataset.state;
    return state && state !== "works" ? [`${pairing.querySelector("summary span").textContent} ${state}`] : [];
  });
  if (!broken.length) return [];
  return [
    element("strong", {}, `With jax ${jax.value} and the packages that pip picks, ${broken.join(", and ")}.`),
    link(`#libraries&jax=${jax.value}`, `The releases that work with jax ${jax.value}`),
  ];
}

// Gives what the address names and the table lacks.
function showLibraries(parameters) {
  const asked = parameters.get("jax");
  myJax.value = asked;
  const isLacking = myJax.selectedIndex < 0;
  if (isLacking) myJax.selectedIndex = 0;
  document.querySelector("#newest-set pre").textContent = myJax.selectedOptions[0].dataset.set;
  document.getElementById("libraries").style.setProperty("--mine", myJax.length - myJax.selectedIndex);
  return asked && isLacking ? [`libraries measured on jax "${asked}"`] : [];
}

if (myJax) {
  myJax.disabled = false;
  myJax.parentElement.append(copyButton("Copy as requirements.txt", () => `${myJax.selectedOptions[0].dataset.set}\n`));
}
