// The page for no signal. It stands at the address that was wanted, and loads that once it can.

const PAUSE_MS = 3000;
const PATIENCE_MS = 20000;

async function reconnect() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const answer = await fetch("/manifest.webmanifest", { signal: giveUp.signal }).catch(() => null);
  if (answer?.ok) location.reload();
}

function keepTrying() {
  setTimeout(() => reconnect().then(keepTrying), PAUSE_MS);
}

window.addEventListener("online", reconnect);
keepTrying();
