// Written by scripts/translations. Change django.po instead.
window.pluralForm = (n) => Number((n == 1 ? 0 : n != 0 && n % 1000000 == 0 ? 1 : 2));
window.catalogue = {
"%(cell)s: %(result)s (not called)": "%(cell)s: %(result)s (sin cantar)",
"%(cell)s: mark removed": "%(cell)s: marca quitada",
"%(count)s cell left": [
"Queda %(count)s casilla",
"Quedan %(count)s casillas",
"Quedan %(count)s casillas"
],
"%(count)s day": [
"%(count)s día",
"%(count)s días",
"%(count)s días"
],
"%(count)s hour": [
"%(count)s hora",
"%(count)s horas",
"%(count)s horas"
],
"%(count)s life left": [
"Queda %(count)s vida",
"Quedan %(count)s vidas",
"Quedan %(count)s vidas"
],
"%(count)s minute": [
"%(count)s minuto",
"%(count)s minutos",
"%(count)s minutos"
],
"%(count)s of %(allowed)s chosen.": "Elegidos: %(count)s de %(allowed)s.",
"%(count)s second": [
"%(count)s segundo",
"%(count)s segundos",
"%(count)s segundos"
],
"%(number)s name ticked": [
"%(number)s nombre marcado",
"%(number)s nombres marcados",
"%(number)s nombres marcados"
],
"%(number)s of %(fleets)s afloat": [
"%(number)s de %(fleets)s a flote",
"%(number)s de %(fleets)s a flote",
"%(number)s de %(fleets)s a flote"
],
"%(number)snd": "%(number)sº",
"%(number)srd": "%(number)sº",
"%(number)sst": "%(number)sº",
"%(number)sth": "%(number)sº",
"%(place)s of %(fleets)s": "%(place)s de %(fleets)s",
"%(time)s left": "Vence en %(time)s",
"All %(allowed)s are chosen. Tap one to take it back.": "Ya elegiste los %(allowed)s. Toca uno para quitarlo.",
"Already fired on": "Ya recibió un disparo",
"Call %(number)s": "Llamada %(number)s",
"Call %(number)s: %(spoken)s.": "Llamada %(number)s: %(spoken)s.",
"Calls will be spoken.": "Las llamadas se leerán en voz alta.",
"Catch up (%(calls)s)": "Ponerme al día (%(calls)s)",
"Copied": "Copiado",
"Copy": "Copiar",
"Copy it by hand": "Cópialo a mano",
"Correction: call %(number)s, %(coordinate)s, is withdrawn.": "Corrección: se anula la llamada %(number)s, %(coordinate)s.",
"Fire %(cell)s earlier": "Adelantar el disparo a %(cell)s",
"HIT": "TOCADO",
"It’s a tie for first place.": "Hay empate en el primer puesto.",
"It’s a tie. Stand by for the playoff.": "Hay empate. Atención al desempate.",
"MISS": "AGUA",
"Marks cleared.": "Marcas borradas.",
"Named twice": "Repetida",
"No call yet": "Aún sin llamadas",
"No shots chosen. %(saved)s still count until you save others.": "No elegiste disparos. Hasta que guardes otros, siguen contando estos: %(saved)s.",
"None yet.": "Aún ninguna.",
"Not saved yet.": "Aún sin guardar.",
"Not saved yet: no connection. This page keeps trying.": "Aún sin guardar: no hay conexión. Esta página sigue intentándolo.",
"Offline since %(time)s. This page will catch up by itself.": "Sin conexión desde las %(time)s. Esta página se pondrá al día sola.",
"One too many": "Sobra",
"Remove %(cell)s": "Quitar %(cell)s",
"SUNK": "HUNDIDO",
"Saved. Tap a shot to take it back.": "Guardado. Toca un disparo para quitarlo.",
"Saving…": "Guardando…",
"Tap it on your board": "Tócala en tu tablero",
"Tap the chart, or type.": "Toca el mapa o escribe.",
"Tap to keep the screen on": "Toca para mantener la pantalla encendida",
"Tap to turn the sound back on": "Toca para reactivar el sonido",
"That did not work. Check your signal, and try again.": "No ha funcionado. Comprueba tu señal e inténtalo de nuevo.",
"That was refused. Reload the page and try again.": "Eso se rechazó. Recarga la página y vuelve a intentarlo.",
"The server did not answer. Check whether it went through, and try again if not.": "El servidor no respondió. Comprueba si se hizo y, si no, vuelve a intentarlo.",
"The server never confirmed your save of %(shots)s for round %(round)s. Only the orders shown on this page count.": "El servidor no llegó a confirmar que guardaste %(shots)s para la ronda %(round)s. Solo cuentan las órdenes que muestra esta página.",
"You have every call.": "Tienes todas las llamadas.",
"Your fleet is still sealed.": "Tu flota sigue sellada.",
"Your fleet is sunk.": "Tu flota está hundida.",
"Your own ship": "Tu propio barco",
"You’re out.": "Estás fuera.",
"Zoom in": "Acercar",
"Zoom out": "Alejar",
"Zoomed in. Now tap a cell.": "Mapa ampliado. Ahora toca una casilla.",
"call %(number)s": "llamada %(number)s",
"hit": "tocado",
"latest": "última",
"miss": "agua",
"sunk": "hundido",
"your mark: %(result)s, not called": "tu marca: %(result)s, sin cantar"
};
