// The page for no signal. It stands at the address that was wanted, and loads that once it can.

import { deliver } from "./poll.js";

const PAUSE_MS = 1000;
const PATIENCE_MS = 20000;

setTimeout(() => deliver("/manifest.webmanifest", { patience: PATIENCE_MS, read: ({ ok }) => ok }).then(() => location.reload()), PAUSE_MS);
