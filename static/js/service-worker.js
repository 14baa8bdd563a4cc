// Shows notifications, and a page of its own when there is no signal. `SITE` comes from
// sessions_app/views/app.py.
//
// It stores no answer that passes through it. All that it keeps are the few files of the page for
// no signal, and it uses those only when the network has failed.

const OFFLINE_HEADERS = {
  "Content-Type": "text/html; charset=utf-8",
  "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
};

async function install() {
  await (await caches.open(SITE.release)).addAll(SITE.offlineFiles);
  await self.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name !== SITE.release) await caches.delete(name);
  }
  await self.clients.claim();
}

async function open(path) {
  const { href } = new URL(path, self.location.origin);
  const windows = await self.clients.matchAll({ type: "window" });
  const showing = windows.find(({ url }) => url === href);
  await (showing ? showing.focus() : self.clients.openWindow(href));
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    const offline = () => new Response(SITE.offlinePage, { status: 503, headers: OFFLINE_HEADERS });
    event.respondWith(fetch(request).catch(offline));
  } else if (SITE.offlineFiles.includes(new URL(request.url).pathname)) {
    event.respondWith(fetch(request).catch(() => caches.match(request, { ignoreVary: true })));
  }
});

// A message that arrives twice has the same tag, and so is shown once.
self.addEventListener("push", (event) => {
  const { title, body, lang, tag, url } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, lang, tag, icon: SITE.icon, data: { url } }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data.url));
});
