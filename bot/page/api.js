// Calls to the server. When it wants a token, the user is asked and the call is made again.
import { byId } from "./dom.js";

const PROBLEMS = { 401: "tokenNeeded", 404: "gone", 413: "tooLong", 429: "tooMany" };
const PATIENCE_MS = 30_000;

let token = stored();

export const call = async (path, body) => (await insist(`api/${path}`, body)).json();

// For what nobody asked for, so it never raises the token dialog.
export const poll = async (path) => checked(await request(`api/${path}`)).json();

// An <img> or a link cannot send the token. The path is made relative, as a proxy may serve the page under a folder.
export const fetchFile = async (path) => URL.createObjectURL(await (await insist(`.${path}`)).blob());

async function insist(path, body) {
  let response = await request(path, body);
  while (response.status === 401 && (await askForToken())) response = await request(path, body);
  return checked(response);
}

function checked(response) {
  if (!response.ok) throw Object.assign(new Error(response.statusText), { word: PROBLEMS[response.status] });
  return response;
}

export const explain = (error, words) => words[error.word ?? "unreachable"];

function request(path, body) {
  return fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

async function askForToken() {
  const dialog = byId("sign-in");
  byId("token-wrong").hidden = !token;
  byId("token").value = dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  token = dialog.returnValue && byId("token").value.trim(); // a refused token is forgotten either way
  stored(token);
  return Boolean(token);
}

// For this tab only, as shop-floor devices are shared. A browser may refuse storage; the user is then asked again.
function stored(value) {
  try {
    if (value !== undefined) sessionStorage.setItem("token", value);
    return sessionStorage.getItem("token");
  } catch {
    return null;
  }
}
