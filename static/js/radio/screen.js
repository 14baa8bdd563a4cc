// The radio game's big screen also stays awake, and says each call to screen readers.

import "../screen.js";
import { onState } from "../live.js";
import { keepAwake } from "../sound-and-speech.js";
import { announceMove } from "./readout.js";

onState(({ game, stage }, previous) => {
  keepAwake(stage !== "closed");
  announceMove(game, previous.game);
});
