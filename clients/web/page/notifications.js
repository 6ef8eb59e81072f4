// The browser's own notifications, for what starts to wait while the page is in the background.

/** @import { Table } from "../holotable.js" */
import { recall, remember } from "./memory.js";

/** Browsers keep these from pages on plain http. */
const POSSIBLE = "Notification" in window && "serviceWorker" in navigator;

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let registered;

/** @param {Table} table */
export function notifyOf(table) {
  /** @type {Set<string> | undefined} */
  let known;
  table.addEventListener("change", () => {
    const { waiting } = table.threads;
    if (!waiting) return;
    const fresh = waiting.filter(({ key }) => known && !known.has(key));
    known = new Set(waiting.map(({ key }) => key));
    if (!isOn() || document.hasFocus()) return;
    for (const { key, text } of fresh) {
      const options = { body: text, tag: `${table.address.table} ${key}`, data: location.href };
      registration().then((worker) => worker.showNotification(table.state?.name ?? "", options));
    }
  });
}

/** Make a button turn them on and off. It is hidden where there can be none. @param {HTMLElement} bell */
export function wireBell(bell) {
  bell.hidden = !POSSIBLE;
  bell.ariaPressed = String(isOn());
  if (isOn()) registration();
  bell.addEventListener("click", async () => {
    const wanted = !isOn();
    const granted = wanted && (await Notification.requestPermission()) === "granted";
    if (granted) await registration();
    else if (wanted)
      alert("This browser blocks notifications from this site. Its settings can allow them.");
    remember({ notify: granted });
    bell.ariaPressed = String(granted);
  });
}

function isOn() {
  return POSSIBLE && Boolean(recall().notify) && Notification.permission === "granted";
}

function registration() {
  if (!registered) {
    const address = new URL("notifier.js", import.meta.url).href;
    // The page's policy wants a script's address vouched for, in a browser that can tell.
    const policy = Reflect.get(window, "trustedTypes")?.createPolicy("notifier", {
      createScriptURL: () => address,
    });
    registered = navigator.serviceWorker
      .register(policy?.createScriptURL("") ?? address)
      .then(whenActive);
  }
  return registered;
}

/** A worker that is still being installed can show nothing. @param {ServiceWorkerRegistration} worker */
async function whenActive(worker) {
  const coming = worker.installing ?? worker.waiting;
  while (coming && !worker.active)
    await new Promise((changed) => coming.addEventListener("statechange", changed, { once: true }));
  return worker;
}
