// Sentences in the page's language. A page that is not in English loads Django's catalogue first.

function fill(sentence, places) {
  return sentence.replace(/%\((\w+)\)s/g, (_, name) => places[name]);
}

// gettext("Offline since %(time)s.", { time })
export function gettext(sentence, places = {}) {
  return fill(window.django?.gettext(sentence) ?? sentence, places);
}

// ngettext("%(count)s fleet left", "%(count)s fleets left", count). `count` is filled in for you.
export function ngettext(one, many, count, places = {}) {
  const sentence = window.django?.ngettext(one, many, count) ?? (count === 1 ? one : many);
  return fill(sentence, { count: count.toLocaleString(document.documentElement.lang), ...places });
}
