// A service worker that keeps the page's files, so that it plays without a network.

const FILES = ["index.html", "style.css", "engine.js", "app.js", "offline.js", "app.webmanifest", "icon.png"];

const worker = /** @type {any} */ (self);
const kept = () => caches.open(`laohu ${worker.registration.scope}`);

/**
 * The host's file where it can be had, so that a new export replaces the old one.
 * @param {string} name
 */
async function fresh(name) {
  const [cache, response] = await Promise.all([kept(), fetch(name).catch(() => undefined)]);
  if (response?.ok) await cache.put(name, response);
  const found = await cache.match(name);
  // A host may send index.html on to its folder, and a page cannot be opened from such an answer.
  return found ? new Response(found.body, found) : Response.error();
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(kept().then((cache) => cache.addAll(FILES))));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const name = new URL(event.request.url).pathname.replace(new URL(worker.registration.scope).pathname, "") || "index.html";
  if (FILES.includes(name)) event.respondWith(fresh(name));
});
