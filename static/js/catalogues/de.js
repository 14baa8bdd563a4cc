// Written by scripts/translations. Change django.po instead.
window.pluralForm = (n) => Number((n != 1));
window.catalogue = {
"%(cell)s has been called. Pick another.": "%(cell)s war schon dran. Wähle neu.",
"%(cell)s is your own ship!": "%(cell)s ist dein Schiff!",
"%(cell)s: %(result)s (not called)": "%(cell)s: %(result)s (nicht angesagt)",
"%(cell)s: mark removed": "%(cell)s: Markierung entfernt",
"%(count)s cell left": [
"noch %(count)s Feld",
"noch %(count)s Felder"
],
"%(count)s day": [
"%(count)s Tag",
"%(count)s Tage"
],
"%(count)s fleet hit": [
"%(count)s Flotte getroffen",
"%(count)s Flotten getroffen"
],
"%(count)s hour": [
"%(count)s Stunde",
"%(count)s Stunden"
],
"%(count)s life left": [
"noch %(count)s Leben",
"noch %(count)s Leben"
],
"%(count)s minute": [
"%(count)s Minute",
"%(count)s Minuten"
],
"%(count)s of %(allowed)s chosen.": "%(count)s von %(allowed)s gewählt.",
"%(count)s second": [
"%(count)s Sekunde",
"%(count)s Sekunden"
],
"%(number)s name ticked": [
"%(number)s Name angehakt",
"%(number)s Namen angehakt"
],
"%(number)s of %(fleets)s afloat": [
"%(number)s von %(fleets)s im Spiel",
"%(number)s von %(fleets)s im Spiel"
],
"%(number)snd": "%(number)s.",
"%(number)srd": "%(number)s.",
"%(number)sst": "%(number)s.",
"%(number)sth": "%(number)s.",
"%(place)s of %(fleets)s": "%(place)s von %(fleets)s",
"%(time)s left": "Noch %(time)s",
"Aim again": "Ziele neu",
"Aim saved: %(cell)s": "Gespeichert: %(cell)s",
"All %(allowed)s are chosen. Tap one to take it back.": "Alle %(allowed)s sind gewählt. Zum Zurücknehmen einen antippen.",
"Already fired on": "Schon beschossen",
"Call %(number)s": "Ansage %(number)s",
"Call %(number)s: %(spoken)s.": "Ansage %(number)s: %(spoken)s.",
"Calls will be spoken.": "Ansagen werden vorgelesen.",
"Catch up (%(calls)s)": "Aufholen (%(calls)s)",
"Champion": "Champion",
"Copied": "Kopiert",
"Copy": "Kopieren",
"Copy it by hand": "Bitte von Hand kopieren",
"Correction: call %(number)s, %(coordinate)s, is withdrawn.": "Korrektur: Ansage %(number)s, %(coordinate)s, ist zurückgenommen.",
"Erase all your pencil marks?": "Alle deine Markierungen löschen?",
"Fire %(cell)s earlier": "%(cell)s früher abfeuern",
"HIT": "TREFFER",
"It’s a tie for first place.": "Gleichstand auf dem ersten Platz.",
"It’s a tie. Stand by for the playoff.": "Gleichstand. Gleich folgt das Stechen.",
"Last life!": "Letztes Leben!",
"Lasted %(lasted)s of %(count)s call": [
"%(lasted)s von %(count)s Ansage durchgehalten",
"%(lasted)s von %(count)s Ansagen durchgehalten"
],
"MISS": "WASSER",
"Marks cleared.": "Markierungen gelöscht.",
"Named twice": "Doppelt genannt",
"No aim yet. Pick a cell!": "Kein Ziel. Wähle ein Feld!",
"No call yet": "Noch keine Ansage",
"No shots chosen. %(saved)s still count until you save others.": "Keine Schüsse gewählt. Bis du andere speicherst, gilt weiter: %(saved)s.",
"None yet.": "Noch keine.",
"Not saved yet.": "Noch nicht gespeichert.",
"Not saved yet. Trying again…": "Nicht gespeichert. Neuer Versuch…",
"Not saved yet: no connection. This page keeps trying.": "Noch nicht gespeichert: keine Verbindung. Diese Seite versucht es weiter.",
"Offline since %(time)s. This page will catch up by itself.": "Offline seit %(time)s. Diese Seite holt von selbst alles nach.",
"One too many": "Einer zu viel",
"Remove %(cell)s": "%(cell)s entfernen",
"SUNK": "VERSENKT",
"Save the picture": "Bild speichern",
"Saved. Tap a shot to take it back.": "Gespeichert. Zum Zurücknehmen Schuss antippen.",
"Saving…": "Wird gespeichert …",
"Shared shot!": "Mitgefeuert!",
"Spared!": "Verschont!",
"Tap it on your board": "Tippe es auf deinem Spielfeld an",
"Tap the chart, or type.": "Seekarte antippen oder Felder eingeben.",
"Tap to keep the screen on": "Tippen, damit der Bildschirm an bleibt",
"Tap to turn the sound back on": "Tippen, um den Ton wieder einzuschalten",
"That did not work. Check your signal, and try again.": "Das hat nicht geklappt. Prüfe deinen Empfang und versuche es noch einmal.",
"That was refused. Reload the page and try again.": "Das wurde abgelehnt. Lade die Seite neu und versuch es noch einmal.",
"The server did not answer. Check whether it went through, and try again if not.": "Der Server hat nicht geantwortet. Prüfe, ob es geklappt hat, und versuch es sonst noch einmal.",
"The server never confirmed your save of %(shots)s for round %(round)s. Only the orders shown on this page count.": "Der Server hat nie bestätigt, dass %(shots)s für Runde %(round)s gespeichert wurde. Es zählen nur die Befehle auf dieser Seite.",
"Wait for the start.": "Warte auf den Start.",
"You have every call.": "Du hast alle Ansagen.",
"Your fleet is still sealed.": "Deine Flotte ist noch versiegelt.",
"Your fleet is sunk.": "Deine Flotte ist versenkt.",
"Your own ship": "Dein eigenes Schiff",
"Your shot!": "Dein Schuss!",
"You’re out.": "Du bist raus.",
"Zoom in": "Vergrößern",
"Zoom out": "Verkleinern",
"Zoomed in. Now tap a cell.": "Vergrößert. Tippe jetzt ein Feld an.",
"call %(number)s": "Ansage %(number)s",
"hit": "Treffer",
"hit %(name)s": "traf %(name)s",
"in the chosen round": "in der gewählten Runde",
"latest": "zuletzt",
"miss": "Wasser",
"no room for a ship afloat": "kein Platz für ein unversenktes Schiff",
"pencilled: maybe a ship": "markiert: vielleicht ein Schiff",
"pencilled: ruled out": "markiert: ausgeschlossen",
"sunk": "versenkt",
"your aim": "dein Ziel",
"your mark: %(result)s, not called": "deine Markierung: %(result)s, nicht angesagt",
"your shot %(number)s": "dein Schuss %(number)s"
};
