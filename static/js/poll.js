// Asking the server over a poor connection: what fails is tried again, after ever longer waits.

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 6000;
const MOST_PATIENCE = 3; // Times that of the first try.

// How long to wait after that many failures in a row. The jitter keeps a crowd apart.
function backOff(failures) {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS) * (0.5 + Math.random() / 2);
}

// Sends until read(response) gives an answer, and resolves to that, or to nothing once isWanted()
// is false. The first try lasts `patience` milliseconds at most, and the next ones longer, or a slow
// line would never finish one. Other options go to fetch.
export async function deliver(url, { read, isWanted = () => true, failed, patience, ...options }) {
  for (let failures = 1; isWanted(); failures += 1) {
    const limit = new AbortController();
    setTimeout(() => limit.abort(), patience * Math.min(failures, MOST_PATIENCE));
    const answer = await fetch(url, { signal: limit.signal, ...options }).then(read).catch(() => null);
    if (answer) return answer;
    if (isWanted()) failed?.();
    await new Promise((resolve) => setTimeout(resolve, backOff(failures)));
  }
}

// For an element with hx-get and hx-trigger="poll". Returns askWithin(milliseconds). The element
// makes one request at a time, only while the page is visible, and repeats one that fails.
//   prepare(request)  may change the `path` and `parameters` of the next request
//   isOurs(xhr)       whether an answer is the site's own, since a Wi-Fi sign-in page answers 200 too
//   isNew(xhr)        whether it may be swapped in
//   answered(xhr)     after each answer
//   failed(xhr)       after each failure
export function poll(element, { prepare, isOurs, isNew, answered, failed } = {}) {
  let timer;
  let dueAt = Infinity;
  let failures = 0;
  let isAsking = false;

  const isAnswer = (xhr) => [200, 204].includes(xhr.status) && isOurs?.(xhr) !== false;
  const onOwn = (name, listener) => element.addEventListener(`htmx:${name}`, (event) => event.target === element && listener(event.detail));

  // An earlier appointment is kept, or a fast game would put the request off for ever.
  function askWithin(wait) {
    dueAt = Math.min(dueAt, performance.now() + wait);
    clearTimeout(timer);
    if (dueAt < Infinity) timer = setTimeout(ask, dueAt - performance.now());
  }

  function ask() {
    if (isAsking || document.hidden) return;
    dueAt = Infinity;
    isAsking = true;
    htmx.trigger(element, "poll");
  }

  // A request from before a sleep or a change of network may never be answered.
  function startOver() {
    const wait = isAsking || failures ? 0 : Infinity;
    isAsking = false;
    htmx.trigger(element, "htmx:abort");
    askWithin(wait);
  }

  onOwn("configRequest", (request) => prepare?.(request));
  onOwn("beforeSwap", (detail) => {
    if (!isAnswer(detail.xhr) || isNew?.(detail.xhr) === false) detail.shouldSwap = false;
  });
  onOwn("afterRequest", ({ xhr }) => {
    // Asking again would interrupt the page that the server has sent the browser to.
    if (!isAsking || xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh")) return;
    isAsking = false;
    failures = isAnswer(xhr) ? 0 : failures + 1;
    (failures ? failed : answered)?.(xhr);
    askWithin(failures ? backOff(failures) : Infinity);
  });
  document.addEventListener("visibilitychange", startOver);
  document.addEventListener("reconnected", () => failures && askWithin(0));
  for (const name of ["online", "pagehide"]) window.addEventListener(name, startOver);
  window.addEventListener("pageshow", ({ persisted }) => persisted && startOver());
  htmx.process(element);
  return askWithin;
}
