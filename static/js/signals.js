// Sound, speech, vibration and a screen that stays on, where the browser has them.

import { onPreference, prefers } from "./preferences.js";

// Pitches in hertz, and the vibration pattern in milliseconds.
const SIGNALS = {
  call: { tones: [660], buzz: [60] },
  miss: { tones: [440], buzz: [60] },
  hit: { tones: [220, 165], buzz: [200, 80, 200] },
  sunk: { tones: [220, 165, 110, 82], buzz: [500, 100, 500] },
};
const TONE_SECONDS = 0.16;

let audio;
let wakeLock;
let wantsAwake = false;

export function signal(name) {
  if (prefers("vibrate")) navigator.vibrate?.(SIGNALS[name].buzz);
  if (prefers("sound") && audio) SIGNALS[name].tones.forEach(playTone);
}

export function speak(text) {
  if (!prefers("speak") || !window.speechSynthesis) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en", rate: 0.9 }));
}

// Shows the switches for what this browser can do.
export function offerSwitches() {
  document.getElementById("can-vibrate")?.toggleAttribute("hidden", !navigator.vibrate);
  document.getElementById("can-speak")?.toggleAttribute("hidden", !window.speechSynthesis);
}

export async function keepAwake(wanted) {
  wantsAwake = wanted;
  if (!wanted) return wakeLock?.release();
  if (document.hidden || (wakeLock && !wakeLock.released)) return;
  // A phone that is saving its battery may refuse.
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

function playTone(pitch, position) {
  const start = audio.currentTime + position * TONE_SECONDS;
  const tone = audio.createOscillator();
  const volume = audio.createGain();
  tone.type = "triangle";
  tone.frequency.value = pitch;
  volume.gain.setValueAtTime(0.4, start);
  volume.gain.exponentialRampToValueAtTime(0.01, start + TONE_SECONDS);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + TONE_SECONDS);
}

// Browsers allow sound only after a touch or a key.
function wakeAudio() {
  const Context = window.AudioContext || window.webkitAudioContext;
  if (!prefers("sound") || !Context) return;
  audio = audio || new Context();
  audio.resume();
}

document.addEventListener("click", wakeAudio);
document.addEventListener("visibilitychange", () => keepAwake(wantsAwake));
onPreference("sound", () => {
  wakeAudio();
  signal("call");
});
onPreference("vibrate", () => signal("call"));
onPreference("speak", () => speak("Calls will be spoken."));
