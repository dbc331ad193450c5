import { api, study } from "./api.js";

const consent = document.getElementById("consent");
const agree = consent?.querySelector("button");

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

agree?.addEventListener("click", async () => {
  agree.disabled = true;
  try {
    const body = { consent: true, platform_id: consent.dataset.platformId };
    const account = await api("POST", `studies/${study}/participants/`, body);
    if (account.password) showTicket(account);
    else location.replace(location.pathname);
  } catch (error) {
    Object.assign(consent.querySelector(".error"), { textContent: error.message, hidden: false });
    agree.disabled = false;
  }
});
