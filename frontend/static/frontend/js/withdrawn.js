// Drops what a participant who has withdrawn left unsent. Other people's answers stay.

const { study, withdrawn } = document.body.dataset;

for (const key of Object.keys(localStorage)) {
  if (key.startsWith(`outbox/${study}/${withdrawn}/`)) localStorage.removeItem(key);
}
