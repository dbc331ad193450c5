// Keeps the card of each active job up to date.

const PAUSE_MS = 600;
// Even a job that fails may change the rest of the page, but a reload must not cost anyone their typing.
let inUse = false;
for (const type of ["input", "submit"]) addEventListener(type, () => (inUse = true));

async function fetchCard(url) {
  try {
    const html = await (await fetch(url, { redirect: "error" })).text();
    return new DOMParser().parseFromString(html, "text/html").querySelector(".job");
  } catch {
    return null;
  }
}

async function follow(card) {
  while (card.dataset.follow) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    const fresh = await fetchCard(card.dataset.follow);
    if (!fresh) {
      card.querySelector(".live p").textContent = "The server does not answer, or you are signed out. Trying again…";
    } else if (fresh.dataset.state === card.dataset.state) {
      card.querySelector(".live").replaceWith(fresh.querySelector(".live"));
    } else if (!fresh.dataset.follow && !inUse) {
      return location.reload();
    } else {
      card.replaceWith(fresh);
      card = fresh;
    }
  }
}

document.querySelectorAll(".job").forEach(follow);
