// Every page of the game sets a cookie that scripts can read. `navigator.cookieEnabled` may lie.
document.getElementById("no-cookies").hidden = Boolean(document.cookie);
