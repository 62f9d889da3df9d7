// The service worker. It keeps the app for use offline, and adds the headers that a static host cannot.
import { clientsClaim, type WorkboxPlugin } from 'workbox-core';
import { ExpirationPlugin } from 'workbox-expiration';
import { addPlugins, precacheAndRoute, type PrecacheEntry } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { CacheFirst } from 'workbox-strategies';

declare const self: Window & { __WB_MANIFEST: PrecacheEntry[]; skipWaiting(): Promise<void> };

/** Threads can share memory only if the page and every worker's script come with these. They hold from the next load on. */
const isolate: WorkboxPlugin = {
  async handlerWillRespond({ response }) {
    if (response.type === 'opaqueredirect') return response;
    const isolated = new Response(response.body, response);
    isolated.headers.set('cross-origin-opener-policy', 'same-origin');
    isolated.headers.set('cross-origin-embedder-policy', 'require-corp');
    return isolated;
  },
};

addPlugins([isolate]);
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/^/] });

// What is too large to fetch in advance. Its names follow its content, so a kept copy never meets another release.
registerRoute(
  /\/assets\/[^/]+$/,
  new CacheFirst({
    cacheName: 'rubric-lab-extras',
    plugins: [new ExpirationPlugin({ maxEntries: 16 }) as WorkboxPlugin, isolate],
  }),
);

// The connection test asks without CORS whether a server is there at all. Under `require-corp` only this worker may ask.
registerRoute(
  ({ request, sameOrigin }) => !sameOrigin && request.mode === 'no-cors' && request.destination === '',
  async ({ request }) => fetch(request).then(() => new Response(null, { status: 204 })),
);

clientsClaim();
self.addEventListener('message', ({ data }) => data?.type === 'SKIP_WAITING' && void self.skipWaiting());
