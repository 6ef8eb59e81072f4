// A service worker, since phones show notifications only through one. It handles no requests.

const worker = /** @type {any} */ (self);

worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringForward(event.notification.data));
};

/** @param {string} address */
async function bringForward(address) {
  /** @type {{url: string, focus(): Promise<unknown>}[]} */
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (pages.find(({ url }) => url === address)?.focus() ?? worker.clients.openWindow(address));
}
