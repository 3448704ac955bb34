// Shows the newest set for the JAX that is chosen, and marks that release in every bar.

const myJax = document.querySelector("#my-jax");
myJax.disabled = false;
myJax.addEventListener("change", () => {
  document.querySelector("#newest-set pre").textContent = myJax.selectedOptions[0].dataset.set;
  document.querySelector("#libraries").style.setProperty("--mine", myJax.length - myJax.selectedIndex);
});
