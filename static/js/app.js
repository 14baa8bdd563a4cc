// Starts the service worker, and subscribes to notifications. It is loaded only by the page of a
// player's games, on installing, or at a tap on the switch, so a first visit does not pay for it.

// Plain http has no service worker, and a private window may refuse one.
const register = () => navigator.serviceWorker?.register("/service-worker.js");
register()?.catch(() => {});

export async function turnOn(part) {
  const { key } = await (await fetch(part.dataset.key)).json();
  const applicationServerKey = Uint8Array.from(atob(key.replace(/-/g, "+").replace(/_/g, "/")), (char) => char.charCodeAt(0));
  await register();
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that the server has forgotten may be dead, or made for another key.
  if (!part.dataset.push) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint, keys } = subscription.toJSON();
  await send(part, "on", { endpoint, ...keys, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
}

export async function turnOff(part) {
  await send(part, "off");
  const registration = await navigator.serviceWorker.getRegistration();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
}

async function send(part, way, fields = {}) {
  const { form } = part.querySelector(`button[value=${way}]`);
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(fields)]);
  const answer = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
  if (!answer.ok) throw Object.assign(new Error("Refused"), { sentence: (await answer.json()).error });
}
