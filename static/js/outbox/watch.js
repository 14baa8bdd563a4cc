// Keeps the states of deliveries up to date. Sending moves no revision, so the page asks by itself.

import { checkRegionsAtIntervals } from "../regions.js";

checkRegionsAtIntervals(0);
