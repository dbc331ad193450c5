// Title search whose results open a movie's lists, or add a line to a text area.

for (const box of document.querySelectorAll(".movie-search")) {
  const [input, list] = [box.querySelector("input"), box.querySelector(".row")];
  const target = document.getElementById(box.dataset.addsTo);

  function choose(movie) {
    if (!target) return location.assign(`?movie=${encodeURIComponent(movie.id)}`);
    target.value = `${target.value.trim()}\n${movie.line}`.trim();
    target.scrollTop = target.scrollHeight;
    input.value = "";
    list.replaceChildren();
    input.focus();
  }

  const result = (movie) => Object.assign(document.createElement("button"), {
    type: "button", className: "small", textContent: movie.name, onclick: () => choose(movie),
  });

  input.addEventListener("input", async () => {
    const q = input.value;
    const reply = await fetch(`${box.dataset.url}?${new URLSearchParams({ q })}`).then((r) => r.json()).catch(() => null);
    if (q !== input.value) return;
    list.replaceChildren(...(reply?.results.map(result) ?? ["The server does not answer, or you are signed out."]));
    if (q.trim() && !list.hasChildNodes()) list.append("Nothing matches.");
  });

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !target) return;
    event.preventDefault();
    list.querySelector("button")?.click();
  });
}
