// Keeps a copy of the site for when the network or the host fails. The build puts FILES above this line.
const CACHE = `bailout ${self.registration.scope}`;
/** How long the host may take over a page of which there is a copy. */
const PATIENCE_MILLISECONDS = 3000;
const urls = FILES.map((file) => new URL(file, self.registration.scope).href);

self.addEventListener("install", (event) => {
  const requests = urls.map((url) => new Request(url, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
  self.skipWaiting();
});

self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));

self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/index\.html$/, "");
  const copy = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  if (!copy) return fetch(request);
  // An asset's name changes with its content.
  if (url.startsWith(`${self.registration.scope}assets/`)) return copy;
  const tooLate = new Promise((done) => setTimeout(done, PATIENCE_MILLISECONDS));
  return (await Promise.race([fetchWhole(request).catch(() => {}), tooLate])) ?? copy;
}

async function fetchWhole(request) {
  const response = await fetch(request);
  if (response.status >= 400) return undefined;
  // A host can also stall after the headers.
  await response.clone().arrayBuffer();
  return response;
}

async function dropOlderBuilds() {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (!urls.includes(request.url)) await cache.delete(request);
  }
}
