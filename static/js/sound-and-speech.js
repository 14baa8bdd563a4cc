// Sound, speech, vibration and a screen that stays on, where the browser has them.
//
// Browsers start sound and speech only after a tap, and Safari on iOS wants one for the wake lock
// too. Until then those switches show as off, and a button asks for the tap. A phone also suspends
// the sound when it is locked or takes a call, and may want another tap to resume it.

import { onState } from "./live.js";
import { byId, onPreference, prefers, showAsOff } from "./site.js";
import { gettext } from "./words.js";

// Pitches in hertz, and the vibration pattern in milliseconds. Each tone lasts `seconds`, and slides
// to `slide` times its pitch. A phone's speaker plays little below 200 Hz but a sawtooth's overtones.
const SIGNALS = {
  call: { tones: [660], buzz: [60] },
  miss: { tones: [880], wave: "sine", slide: 0.5, buzz: [40] },
  hit: { tones: [260], wave: "sawtooth", seconds: 0.45, slide: 0.2, buzz: [200, 80, 200] },
  sunk: { tones: [300, 220, 160], wave: "sawtooth", seconds: 0.35, slide: 0.3, buzz: [500, 100, 500] },
  lastLife: { tones: [880, 622, 880, 622, 880, 622], wave: "square", buzz: [120, 60, 120, 60, 120, 60, 400] },
  out: { tones: [392, 330, 262, 196], wave: "sawtooth", seconds: 0.4, slide: 0.9, buzz: [900] },
  won: { tones: [523, 659, 784, 1047, 784, 1047], seconds: 0.2, buzz: [100, 50, 100, 50, 500] },
  shot: { tones: [659, 880, 1319], seconds: 0.11, buzz: [60, 40, 60] },
};
// Sound that has not resumed in this time is waiting for a tap.
const RESUMING_MS = 1000;
const NEED_A_TAP = ["sound", "speak", "vibrate"];

const button = byId("needs-tap");

let audio;
let quietAt = 0; // When the tones that have been started will have ended.
let audioNeedsTap = false;
let wakeLock;
let isAskingForWakeLock = false;
let wantsAwake = false;
let wakeLockNeedsTap = false;
let isSavingBattery = false;
let wasTapped = false;

export async function signal(name) {
  if (!wasTapped) return;
  if (prefers("vibrate")) navigator.vibrate?.(SIGNALS[name].buzz);
  if (await resumeAudio()) SIGNALS[name].tones.forEach((pitch) => playTone(pitch, SIGNALS[name]));
}

// Speaks if this device's switch is on. `language` is that of the text: by default, the page's.
export function speak(text, language) {
  if (prefers("speak") && wasTapped) speakNow(text, language);
}

// Speaks whatever the switch says. Call it from a tap.
export function speakNow(text, language = document.documentElement.lang) {
  if (!window.speechSynthesis) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: language, rate: 0.9 }));
}

async function keepAwake(isInTap = false) {
  if (!wantsAwake) {
    wakeLockNeedsTap = false;
    wakeLock?.release();
  } else if (navigator.wakeLock && !document.hidden && !isAskingForWakeLock && wakeLock?.released !== false) {
    if (wakeLockNeedsTap && !isInTap) return;
    isAskingForWakeLock = true;
    wakeLock = await navigator.wakeLock.request("screen").catch(() => undefined);
    isAskingForWakeLock = false;
    // A refusal inside a tap means that the phone is saving its battery, so another would not help.
    if (isInTap) isSavingBattery = !wakeLock;
    wakeLockNeedsTap = !wakeLock && !isSavingBattery;
  }
  askForTap();
}

function askForTap() {
  const isSilenced = (name) => !wasTapped && prefers(name) && document.querySelector(`[data-preference="${name}"]`);
  const silenced = NEED_A_TAP.filter(isSilenced);
  showAsOff(silenced);
  const isSilent = silenced.length > 0 || (audioNeedsTap && prefers("sound"));
  button.hidden = !isSilent && !wakeLockNeedsTap;
  button.textContent = isSilent ? gettext("Tap to turn the sound back on") : gettext("Tap to keep the screen on");
}

function playTone(pitch, { wave = "triangle", seconds = 0.16, slide = 1 }) {
  const start = Math.max(audio.currentTime, quietAt);
  quietAt = start + seconds;
  const tone = audio.createOscillator();
  const volume = audio.createGain();
  tone.type = wave;
  tone.frequency.setValueAtTime(pitch, start);
  tone.frequency.exponentialRampToValueAtTime(pitch * slide, quietAt);
  volume.gain.setValueAtTime(0.4, start);
  volume.gain.exponentialRampToValueAtTime(0.01, quietAt);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(quietAt);
}

function startAudio() {
  const Context = window.AudioContext || window.webkitAudioContext;
  if (!prefers("sound") || !Context) return;
  // This type plays over other apps, and so leaves on the radio that the player is listening to.
  if (navigator.audioSession) navigator.audioSession.type = "transient";
  audio = audio || new Context();
  resumeAudio();
}

// Resolves to whether a tone can play now. Those that were queued instead would all sound at once later.
async function resumeAudio() {
  if (!audio || !prefers("sound")) return false;
  if (audio.state !== "running") {
    const timeUp = new Promise((resolve) => setTimeout(resolve, RESUMING_MS));
    await Promise.race([audio.resume().catch(() => {}), timeUp]);
  }
  audioNeedsTap = audio.state !== "running";
  askForTap();
  return !audioNeedsTap;
}

function useTap() {
  // Once Safari has spoken inside a tap, even an empty sentence, it will speak at any time.
  if (!wasTapped && prefers("speak")) speakNow("");
  wasTapped = true;
  startAudio();
  keepAwake(true);
  askForTap();
}

document.addEventListener("click", useTap);
document.addEventListener("keydown", ({ key }) => key === "Enter" && useTap());
document.addEventListener("visibilitychange", () => {
  keepAwake();
  if (!document.hidden) resumeAudio();
});
onPreference("sound", () => {
  startAudio();
  signal("call");
});
onPreference("vibrate", () => signal("call"));
onPreference("speak", () => speak(gettext("Calls will be spoken.")));
onState(({ stage }) => {
  byId("can-vibrate")?.toggleAttribute("hidden", !navigator.vibrate);
  byId("can-speak")?.toggleAttribute("hidden", !window.speechSynthesis);
  wantsAwake = button.dataset.awake.split(" ").includes(stage);
  keepAwake();
  askForTap();
});
