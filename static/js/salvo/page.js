// What every page of Salvo loads.

import "./post-style.js";
import "./zoom.js";
