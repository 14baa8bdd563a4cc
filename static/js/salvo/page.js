// What every page of Salvo loads.

import "./countdown.js";
import "./post-style.js";
import "./zoom.js";
