import { api, study } from "./api.js";

const consent = document.getElementById("consent");
const agree = consent?.querySelector("button");
// Whether an attempt may have made the account, and its reply was lost.
let retry = false;

function showTicket({ username, password }) {
  const ticket = document.getElementById("credentials");
  const signIn = `${location.origin}/s/${study}/sign-in/`;
  const file = new Blob([`Sign in: ${signIn}\nUsername: ${username}\nPassword: ${password}\n`]);
  document.getElementById("username").textContent = username;
  document.getElementById("password").textContent = password;
  document.getElementById("save").href = URL.createObjectURL(file);
  consent.hidden = true;
  ticket.hidden = false;
  ticket.querySelector("h2").focus();
  // Back must not bring the password up again for the next person at this computer.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

async function showNewTerms() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  consent.dataset.version = page.getElementById("consent").dataset.version;
  document.getElementById("terms").replaceWith(page.getElementById("terms"));
}

agree?.addEventListener("click", async () => {
  agree.disabled = true;
  try {
    const { platformId, version } = consent.dataset;
    const body = { consent: true, platform_id: platformId, consent_version: version, retry };
    const account = await api("POST", `studies/${study}/participants/`, body);
    if (account.password) showTicket(account);
    else location.replace(location.pathname);
  } catch (error) {
    // A handed-out account keeps the password that it came with.
    if (!error.status && !("invited" in consent.dataset)) retry = true;
    if (error.code === "consent_changed") await showNewTerms().catch(() => location.reload());
    Object.assign(consent.querySelector(".error"), { textContent: error.message, hidden: false });
    agree.disabled = false;
  }
});
