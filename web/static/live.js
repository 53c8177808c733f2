// Keeps a page current while its <main> has data-live, by fetching the same address again.

const intervalMs = 1000;

/**
 * Replaces only the parts that the server changed, so that the rest keeps its focus, scroll position and typed text.
 * @param {HTMLElement} shown
 * @param {HTMLElement} fresh
 * @param {string[]} served the markup of each part, as it last came from the server
 */
function update(shown, fresh, served) {
  const parts = [...fresh.children];
  for (const extra of [...shown.children].slice(parts.length)) extra.remove();
  parts.forEach((part, index) => {
    const old = shown.children[index];
    const markup = part.outerHTML;
    if (!old) shown.append(part);
    else if (markup !== served[index]) replace(old, part);
    served[index] = markup;
  });
  shown.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
}

/**
 * @param {Element} old
 * @param {Element} part
 */
function replace(old, part) {
  const focusedLink = old.querySelector("a:focus");
  const hadFocus = old === document.activeElement;
  const wereOpen = [...old.querySelectorAll("details")].map((details) => details.open);
  const scrollLeft = old.scrollLeft;
  old.replaceWith(part);
  part.scrollLeft = scrollLeft;
  part.querySelectorAll("details").forEach((details, index) => (details.open = Boolean(wereOpen[index])));
  const href = focusedLink && focusedLink.getAttribute("href");
  const link = href && [...part.querySelectorAll("a")].find((anchor) => anchor.getAttribute("href") === href);
  const focused = hadFocus ? part : link;
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** @typedef {{main: HTMLElement | null, tag: string | null}} Page without its main if it is the one shown */

/**
 * The browser asks with the ETag that it has, so an unchanged page is not sent again.
 * @param {string | null} shownTag
 * @returns {Promise<Page | null>} null if the server does not answer with the page
 */
async function fetchPage(shownTag) {
  try {
    const response = await fetch(location.href);
    if (!response.ok) return null;
    const tag = response.headers.get("ETag");
    const text = await response.text();
    if (tag && tag === shownTag) return { main: null, tag };
    const main = new DOMParser().parseFromString(text, "text/html").querySelector("main");
    return main && { main, tag };
  } catch {
    return null;
  }
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} status
 */
async function follow(shown, status) {
  const served = [...shown.children].map((part) => part.outerHTML);
  const root = document.documentElement;
  const isLog = shown.querySelector(".log") !== null;
  if (isLog && !location.search) scrollTo(0, root.scrollHeight);
  /** @type {string | null} */
  let shownTag = null;
  while (shown.hasAttribute("data-live")) {
    await new Promise((resolve) => setTimeout(resolve, intervalMs));
    if (document.hidden) continue;
    /** @type {Page | null} */
    const fresh = await fetchPage(shownTag);
    status.textContent = fresh ? "" : "The server does not answer, so this page may be out of date.";
    if (!fresh || !fresh.main) continue;
    shownTag = fresh.tag;
    const wasAtEnd = scrollY + innerHeight >= root.scrollHeight - 40;
    update(shown, fresh.main, served);
    // A log that has ended in a failure comes back at its first error.
    const firstError = shown.querySelector(".log .failed");
    if (firstError) firstError.scrollIntoView();
    else if (isLog && wasAtEnd) scrollTo(0, root.scrollHeight);
  }
}

const main = document.querySelector("main");
const connection = document.getElementById("connection");
if (main && connection) follow(main, connection);
