// The service worker. It saves the site, and answers from its copy unless the host has a newer site.
//
// The build writes /offline.js, which sets FILES to each file's checksum and then loads this. A
// rebuilt site thus gives a new worker, which fetches only what changed. Until it has it all, the
// old worker and its files stay, so the copy is never half old and half new.

const worker = /** @type {any} */ (self);
/** @type {{FILES: Record<string, number>, LANGUAGES: string[]}} */
const { FILES, LANGUAGES } = worker;
const HOME = new URL(worker.registration.scope);
const CACHE = `neuralkit:${HOME.pathname}`;
const PATIENCE = 4000; // milliseconds, for a network that neither answers nor fails
const AT_ONCE = 4;

/** @type {Promise<boolean> | undefined} what the host said when a page was last opened */
let isOutdated;

/** @param {string} path */
function versionOf(path) {
  return new URL(`${path}?${FILES[path]}`, HOME).href;
}

/** Save what all languages share, and the pages of each language that the reader has used. */
async function save() {
  const cache = await caches.open(CACHE);
  const held = new Set((await cache.keys()).map(({ url }) => url));
  const unused = LANGUAGES.filter(
    (code) =>
      code !== new URLSearchParams(location.search).get("language") &&
      ![...held].some((url) => url.startsWith(`${HOME}${code}/index.html`)),
  );
  const isWanted = (/** @type {string} */ path) => !unused.includes(path.split("/")[0]);
  const missing = Object.keys(FILES).filter((path) => isWanted(path) && !held.has(versionOf(path)));

  async function fetchInTurn() {
    for (let path = missing.pop(); path; path = missing.pop()) {
      const response = await fetch(new URL(path, HOME), { cache: "no-cache" });
      if (!response.ok) throw new Error(`${path}: ${response.status}`);
      // A copy, since a page may not be answered with a response that a host has redirected.
      await cache.put(versionOf(path), new Response(response.body, response));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, fetchInTurn));
  await worker.skipWaiting();
}

async function dropOldVersions() {
  const [cache, current] = [await caches.open(CACHE), new Set(Object.keys(FILES).map(versionOf))];
  for (const { url } of await cache.keys()) if (!current.has(url)) await cache.delete(url);
  await worker.clients.claim();
}

/** Return what the network answers, unless it fails or is too slow.
 * @param {Promise<Response>} fresh @returns {Promise<Response | null>} */
function inTime(fresh) {
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE, null));
  return Promise.race([fresh, tooLate]).catch(() => null);
}

/** Return whether the host lists other files than those that were saved. */
async function wasRebuilt() {
  const response = await inTime(fetch(location.href, { cache: "no-cache" }));
  const listed = response?.ok && (await response.text()).match(/FILES = (.*);/);
  return Boolean(listed && JSON.stringify(JSON.parse(listed[1])) !== JSON.stringify(FILES));
}

/** @param {Request} request @param {string} path */
async function answer(request, path) {
  if (!isOutdated || request.mode === "navigate") isOutdated = wasRebuilt().catch(() => false);
  const response = (await isOutdated) && (await inTime(fetch(request)));
  if (response && response.status < 500) return response;
  return (await caches.match(versionOf(path), { cacheName: CACHE })) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(save());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOldVersions());
worker.onfetch = (/** @type {any} */ event) => {
  const asked = new URL(event.request.url).pathname.slice(HOME.pathname.length);
  const path = [asked, `${asked}index.html`, `${asked}.html`].find((x) => Object.hasOwn(FILES, x));
  if (path) event.respondWith(answer(event.request, path));
};
