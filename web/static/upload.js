// Sends a report to the API with the token in a header, which a plain form cannot do.

const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
const report = /** @type {HTMLInputElement} */ (document.getElementById("report"));
const token = /** @type {HTMLInputElement} */ (document.getElementById("token"));
const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));

/** @returns {Promise<number>} the id of the report's run */
async function upload() {
  const headers = { Authorization: `Bearer ${token.value.trim()}` };
  const response = await fetch(form.action, { method: "POST", headers, body: report.files?.[0] });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body.id;
}

/**
 * @param {string} style
 * @param {(string | Node)[]} content
 */
function show(style, ...content) {
  answer.className = style;
  answer.replaceChildren(...content);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  show("", "Sending…");
  try {
    const id = await upload();
    const link = Object.assign(document.createElement("a"), { href: `runs/${id}`, textContent: `run ${id}` });
    show("note", "Thank you. It is stored as ", link, ".");
  } catch (error) {
    show("note failed", `It was not stored: ${/** @type {Error} */ (error).message}`);
  }
});

export {};
