// A service worker that keeps the page, so that it opens at once and plays without a network.
//
// The page's parts are joined and kept as one response, so a visit never mixes two exports. Each visit then
// looks for a newer one, which the next visit gets if all of its parts have arrived.

const PARTS = ["index.html", "style.css", "engine.js", "app.js"];
const EXTRAS = ["app.webmanifest", "icon.png"];
const PAGE = "joined-page";
/** Each part ends with the digest of its export. A restyled style.css may have lost it. */
const STAMP = /laohu export ([0-9a-f]{16})/;

const worker = /** @type {any} */ (self);
const kept = () => caches.open(`laohu ${worker.registration.scope}`);

/** @param {string} name */
async function fromHost(name) {
  const response = await fetch(name, { cache: "no-cache" });
  const isAnotherPage = !name.endsWith(".html") && response.headers.get("Content-Type")?.includes("html");
  if (!response.ok || isAnotherPage) throw new Error(`the host has no ${name}`);
  return response;
}

async function renew() {
  const parts = await Promise.all(PARTS.map(async (name) => (await fromHost(name)).text()));
  const [html, style, engine, app] = parts;
  const stamps = [html, engine, app, STAMP.test(style) ? style : html].map((text) => STAMP.exec(text)?.[1]);
  if (!stamps[0] || new Set(stamps).size > 1) throw new Error("the host's files are not one whole export");
  const page = html
    .replace('<link rel="stylesheet" href="style.css">', () => `<meta name="installed"><style>${style}</style>`)
    .replace('<script src="engine.js">', () => `<script>${engine}`)
    .replace('<script src="app.js">', () => `<script>${app}`);
  const cache = await kept();
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await Promise.allSettled(EXTRAS.map(async (name) => cache.put(name, await fromHost(name))));
}

/**
 * @param {string} name
 * @param {Request} request
 */
const keptOrFetched = async (name, request) => (await (await kept()).match(name)) ?? fetch(request);

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(renew().then(() => worker.skipWaiting())));
// Earlier releases kept the parts one by one.
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(kept().then((cache) => Promise.all(PARTS.map((name) => cache.delete(name))))));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const name = new URL(request.url).pathname.replace(new URL(worker.registration.scope).pathname, "") || "index.html";
  if (EXTRAS.includes(name)) event.respondWith(keptOrFetched(name, request));
  if (name !== "index.html" || request.mode !== "navigate") return;
  const page = keptOrFetched(PAGE, request);
  event.respondWith(page);
  event.waitUntil(Promise.allSettled([page.then(renew)]));
});
