// Polling with htmx, which by itself neither backs off nor notices that a page is hidden.

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 6000;

// How long to wait after that many failures in a row. The jitter keeps a crowd apart.
export function backOff(failures) {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS) * (0.5 + Math.random() / 2);
}

// Listens to htmx's events about this element's own requests, not those of its children.
export function onOwn(element, name, listener) {
  element.addEventListener(`htmx:${name}`, (event) => {
    if (event.target === element) listener(event.detail);
  });
}

// Keeps an element with hx-get and hx-trigger="poll" asking while the page is visible.
//   parameters()  the query of the next request
//   accept(xhr)   whether an answer may be swapped in
//   answered(xhr) after each answer; may return the least time to wait
//   failed(xhr)   after each failure
// Returns a function that asks again at once.
export function poll(element, { parameters, accept, answered, failed }) {
  let timer;
  let failures = 0;
  let aborting = false;

  // A Wi-Fi sign-in page answers 200 too, but without this header.
  const isOurs = (xhr) => xhr.getResponseHeader("X-Poll-Wait") !== null && xhr.status < 300;

  function stop() {
    clearTimeout(timer);
    aborting = true;
    htmx.trigger(element, "htmx:abort");
    aborting = false;
  }

  function ask() {
    stop();
    if (!document.hidden) htmx.trigger(element, "poll");
  }

  onOwn(element, "configRequest", (detail) => {
    for (const [name, value] of Object.entries(parameters?.() ?? {})) detail.parameters[name] = value;
  });
  onOwn(element, "beforeSwap", (detail) => {
    if (!isOurs(detail.xhr) || accept?.(detail.xhr) === false) detail.shouldSwap = false;
  });
  onOwn(element, "afterRequest", ({ xhr }) => {
    if (aborting) return;
    let wait;
    if (isOurs(xhr)) {
      failures = 0;
      wait = Math.max(Number(xhr.getResponseHeader("X-Poll-Wait")), answered?.(xhr) ?? 0);
    } else {
      failures += 1;
      wait = backOff(failures);
      failed?.(xhr);
    }
    timer = setTimeout(ask, wait);
  });

  document.addEventListener("visibilitychange", ask);
  window.addEventListener("online", ask);
  window.addEventListener("pagehide", stop);
  window.addEventListener("pageshow", ({ persisted }) => persisted && ask());
  htmx.process(element);
  timer = setTimeout(ask);
  return ask;
}
