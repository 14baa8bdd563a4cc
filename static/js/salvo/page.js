// What every page of Salvo loads.

import "./countdown.js";
import "./pastes.js";
import "./zoom.js";
