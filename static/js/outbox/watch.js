// Keeps the states of deliveries up to date. Sending moves no revision, so the page asks by itself.

import { refreshRegions, watchRegions } from "../regions.js";

const EVERY_MS = 2000;
const state = { spread: 0 };

watchRegions(state, () => location.reload());
setInterval(() => refreshRegions(state), EVERY_MS);
