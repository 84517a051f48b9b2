// Keeps a copy of the site for when the network is gone. The build puts FILES above this line.
const CACHE = `bailout ${self.registration.scope}`;
const urls = FILES.map((file) => new URL(file, self.registration.scope).href);

self.addEventListener("install", (event) => {
  const requests = urls.map((url) => new Request(url, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
  self.skipWaiting();
});

self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));

self.addEventListener("fetch", (event) => {
  const key = event.request.mode === "navigate" ? self.registration.scope : event.request.url;
  event.respondWith(
    fetch(event.request).catch(
      async () => (await caches.match(key, { ignoreVary: true })) ?? Response.error(),
    ),
  );
});

async function dropOlderBuilds() {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (!urls.includes(request.url)) await cache.delete(request);
  }
}
