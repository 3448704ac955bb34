// Shows the newest set for the JAX that is chosen, and marks that release in every bar.

const myJax = document.getElementById("my-jax");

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
