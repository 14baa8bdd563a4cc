// The game as a spectator sees it.

import { announce } from "../announce.js";
import { onState } from "../live.js";
import { keepAwake } from "../signals.js";
import { news, paintCalls, showGame } from "./readout.js";

onState(({ game, stage }, previous) => {
  showGame(game);
  paintCalls(game.calls);
  keepAwake(stage !== "closed");
  if (game.move !== previous.game.move) announce(`${news(game)} ${game.undone ? "" : game.commentary}`);
});
