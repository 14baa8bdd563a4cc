// The game as a spectator sees it.

import { onState } from "../live.js";
import { keepAwake } from "../sound-and-speech.js";
import { announceMove, paintCalls, showGame } from "./readout.js";

onState(({ game, stage }, previous) => {
  showGame(game);
  paintCalls(game.calls);
  keepAwake(stage !== "closed");
  announceMove(game, previous.game);
});
