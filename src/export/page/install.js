// Lets a page on a static host be installed, and then play offline.

/** One that asks a server cannot play offline, and play.html has none of these files beside it. */
export async function offerInstalling() {
  if (typeof /** @type {any} */ (globalThis).LAOHU_ENGINE !== "object" || location.protocol === "file:" || !navigator.serviceWorker) return;
  if (!document.querySelector('meta[name="installed"]')) {
    if (!document.querySelector('script[src="engine.js"]')) return;
    // A browser takes a service worker only from a host that calls it a script.
    const response = await fetch("offline.js").catch(() => undefined);
    if (!response?.headers.get("Content-Type")?.includes("javascript")) return;
    await navigator.serviceWorker.register("offline.js");
  }
  for (const [rel, href] of [["manifest", "app.webmanifest"], ["apple-touch-icon", "icon.png"]]) {
    document.head.append(Object.assign(document.createElement("link"), { rel, href }));
  }
}
