// Shows the fields of the chosen question, and the forecast for the design as it is typed.

const PAUSE_MS = 600;
const study = document.getElementById("study");
const forecasting = document.getElementById("forecasting");
const [output, simulate, cancel] = ["forecast", "simulate", "cancel-forecast"].map((id) => document.getElementById(id));
let asked;

function showQuestion() {
  const challenge = document.getElementById("challenge");
  challenge.hidden = challenge.disabled = study.elements.goal.value !== "challenger";
}

const typed = () => new URLSearchParams([...new FormData(study), ...new FormData(forecasting)]);
const design = () => {
  const names = [...output.dataset.restsOn.split(" "), ...new FormData(forecasting).keys()];
  const values = typed();
  return JSON.stringify(names.map((name) => values.getAll(name)));
};

function markStale() {
  const stale = output.querySelector(".stale");
  if (stale) stale.hidden = !(output.querySelector("[data-size]").disabled = design() !== asked);
}

async function load(url, options) {
  const html = await fetch(url, { redirect: "error", ...options }).then((reply) => reply.text(), () => "");
  const piece = new DOMParser().parseFromString(html, "text/html").querySelector(".forecast");
  output.replaceChildren(piece ?? "The server does not answer, or you are signed out.");
  return piece;
}

async function forecast(event) {
  event.preventDefault();
  asked = design();
  simulate.disabled = true;
  let piece = await load(forecasting.action, { method: "POST", body: typed() });
  while (piece?.dataset.follow) {
    const { follow, cancel: url } = piece.dataset;
    cancel.hidden = false;
    cancel.onclick = () => fetch(url, { method: "POST", body: typed(), redirect: "manual" });
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    piece = (await load(follow)) ?? piece;
  }
  cancel.hidden = true;
  simulate.disabled = false;
  markStale();
}

function useSize({ target }) {
  if (!target.dataset.size) return;
  study.elements.target_participants.value = target.dataset.size;
  study.elements.task_quota.value = target.dataset.tasks;
  asked = design();
  target.textContent = "Filled in under Size";
}

showQuestion();
study.addEventListener("change", showQuestion);
if (output) {
  forecasting.addEventListener("submit", forecast);
  study.addEventListener("input", markStale);
  output.addEventListener("click", useSize);
}
