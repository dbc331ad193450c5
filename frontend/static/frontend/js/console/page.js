import "./jobs.js";
import "./movie-search.js";

const each = (selector, use) => document.querySelectorAll(selector).forEach(use);

each("[data-confirm]", (button) => {
  button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
});

// A second click would make the browser drop the first reply, which may hold passwords.
const SENDING_MS = 4000;
each("form[method=post]", (form) => {
  form.addEventListener("submit", (event) => {
    if (form.classList.contains("sending")) return event.preventDefault();
    form.classList.add("sending");
    // After a download, the page is still here.
    setTimeout(() => form.classList.remove("sending"), SENDING_MS);
  });
});

each("[data-copy]", (button) => {
  button.addEventListener("click", async () => {
    const input = document.getElementById(button.dataset.copy);
    input.select();
    // Plain HTTP has no clipboard, so there the text is only selected.
    await navigator.clipboard?.writeText(input.value).then(() => (button.textContent = "Copied"), () => {});
  });
});

each("[data-limit]", (input) => {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.limit);
    input.setCustomValidity(input.files[0]?.size > limit ? `A file can be at most ${limit / 2 ** 20} MB.` : "");
    input.reportValidity();
  });
});
