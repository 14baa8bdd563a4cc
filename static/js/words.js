// Sentences in the page's language. A page that is not in English first loads its file from
// catalogues/, which sets window.catalogue.

const ANNOUNCEMENT_LINGERS_MS = 20000;

// Tells a screen reader.
export function announce(text) {
  const line = Object.assign(document.createElement("p"), { textContent: text });
  document.getElementById("announcer").append(line);
  setTimeout(() => line.remove(), ANNOUNCEMENT_LINGERS_MS);
}

export function fill(sentence, places) {
  return sentence.replace(/%\((\w+)\)s/g, (_, name) => places[name]);
}

// gettext("Offline since %(time)s.", { time })
export function gettext(sentence, places = {}) {
  return fill(window.catalogue?.[sentence] ?? sentence, places);
}

// ngettext("%(count)s fleet left", "%(count)s fleets left", count). `count` is filled in for you.
export function ngettext(one, many, count, places = {}) {
  const forms = window.catalogue?.[one] ?? [one, many];
  const sentence = forms[window.pluralForm?.(count) ?? Number(count !== 1)];
  return fill(sentence, { count: figure(count), ...places });
}

// 12 is "12th". Each language's catalogue gives its own ending for each of the English ones.
export function ordinal(number) {
  const places = { number };
  const lastDigit = Math.floor(number / 10) % 10 === 1 ? 0 : number % 10;
  if (lastDigit === 1) return gettext("%(number)sst", places);
  if (lastDigit === 2) return gettext("%(number)snd", places);
  return lastDigit === 3 ? gettext("%(number)srd", places) : gettext("%(number)sth", places);
}

// 9000 is "9,000" in English.
export function figure(number) {
  return number.toLocaleString(readersLocale());
}

// The page's language, with the reader's own region if they have one for it, such as "en-GB".
export function readersLocale() {
  const { lang } = document.documentElement;
  return navigator.languages.find((locale) => locale.split("-")[0] === lang) ?? lang;
}
