// Waits for a host to approve the pairing number. The answer then leads to the board.

import { poll } from "./poll.js";

poll(document.getElementById("pairing"), {});
