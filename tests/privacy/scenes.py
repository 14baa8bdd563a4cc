"""Both games at each stage, each with a twin that differs only in what is hidden.

Ships are laid by hand in place of the keyed algorithms, so twins share even their fingerprint.
Ada's are the same in both. Bo wins, Cy is disqualified while afloat, and Di and Ed are sunk.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

import pytest

from accounts.domain import invitations
from accounts.models import User
from calls.domain import aims, calling, claims
from common.cache import BoundedCache
from fleets import placement
from fleets.coordinates import parse_shots
from fleets.ships import SHIP_LENGTHS
from salvo.domain import substitutes
from salvo.domain.orders import saving
from salvo.rules import game as salvo_rules
from salvo.rules.chance import DealtShip, Ocean
from salvo.rules.options import HOUSE_RULES
from sessions_app.domain import (
    community,
    creation,
    handovers,
    hosts,
    lifecycle,
    notices,
    outcomes,
    roster,
)
from sessions_app.domain.joining import join
from sessions_app.domain.outcomes import Kind
from tests.privacy.routes import furnish
from tests.support.games import device_of, fresh
from tests.support.radio import call_all
from tests.support.salvo import enter, publish_round, send, undo_round
from tests.support.scratch import rolled_back

STAGES = ("registration", "playing", "paused", "finished", "closed")
ADA, BO, CY, DI, ED = range(5)
# A second twin of the official game, for all but hosts, who alone see every call's totals (R20).
OTHER_TOTALS = "other totals"


@dataclass(frozen=True)
class Words:
    """All that people type."""

    players: tuple[str, ...] = ("Ada", "Bo", "Cy", "Di", "Ed")
    substitute: str = "Flo"
    former_name: str = "Old hand"
    host: str = "Net Control"
    title: str = "Friday net"
    sentence: str = "A fault on the repeater."
    paragraphs: str = "Channel 9.\nAll are welcome."
    private_reason: str = "Caught listening at the door"
    usernames: tuple[str, ...] = ("host", "other", "admin", "cohost")


def scenes(quick, slow):
    """Give a test a `kind` of game and its `stages`, from names such as "radio paused closed".

    One test takes several stages, so that what is the same in them all is fetched once.
    """
    games = [
        pytest.param(kind, stages, id="-".join([kind, *stages]), marks=marks)
        for names, marks in [(quick, ()), (slow, pytest.mark.slow)]
        for kind, *stages in map(str.split, names)
    ]
    return pytest.mark.parametrize(("kind", "stages"), games)


class Scene:
    """A session before the lock, the people around it, and the way on to any later stage."""

    def __init__(self, kind, words=None, **settings):
        self.kind, self.words = kind, (words := words or Words())
        self.mode = mode = KINDS[kind].mode
        settings = {"options": dict(KINDS[kind].options), **settings}
        host, other, admin, cohost = words.usernames
        self.users = {
            "host": User.objects.create_user(host, password="a", display_name=words.host),
            "organizer": User.objects.create_user(other, password="b"),
            "admin": User.objects.create_superuser(admin, password="c"),
        }
        self.host, admin = self.users["host"], self.users["admin"]
        self.cohost = User.objects.create_user(cohost, display_name=words.host)
        self.invitation = invitations.invite_host(admin, words.host)
        community.describe_community(words.title, words.paragraphs)
        community.publish_rules(admin, words.paragraphs)
        prose = dict.fromkeys(["eligibility", "prize", "details"], words.paragraphs)
        settings = {"title": words.title, "game_key": bytes(range(32)), **prose, **settings}
        self.session = session = creation.create_session(self.host, mode=mode, **settings)
        hosts.add_cohost(session, self.host, self.cohost)
        *joining, added = words.players
        for name in joining:
            join(session, device_of(name), name)
        roster.add_players(session, self.host, [added], paper=kind == "short")
        self.entries = list(session.entries.select_related("seat"))
        self.pairing = handovers.request_pairing(
            session, device_of("a new phone"), words.players[BO]
        )
        # Five digits could turn up by chance, within a hash.
        self.pairing.number = "QZ7XJ"
        self.pairing.save()
        notices.post_notice(session, self.host, words.sentence)
        # By name, each further secret that an app adds, with the roles that may be shown it.
        self.secrets = {}
        # How often the site has used what is not in the database: a cache, or ships laid by hand.
        self.looks_elsewhere = 0
        self.moment = None  # Within `at`, an object that stands for that one playing of the game.
        furnish(self)

    @contextmanager
    def at(self, stage, *, twin=False):
        """Play on to that stage, and take it all back afterwards."""
        game = KINDS[self.kind](self, stage, twin)
        self.stage, steps = stage, STAGES[: STAGES.index(stage) + 1]
        with rolled_back(), self.caches_of_its_own(), game.laid_by_hand():
            if "playing" in steps:
                roster.lock(self.session, self.host)
                game.play(fresh(self.session))
            if stage == "paused":
                lifecycle.pause(self.session, self.host, self.words.sentence)
            if "finished" in steps:
                game.sink_ada(self.session)
                reason = f"{self.words.private_reason} {self.words.sentence}"
                kind = Kind.DISQUALIFIED
                outcomes.change_status(self.session, self.entries[CY], kind, self.host, reason)
            if stage == "closed":
                lifecycle.close(self.session, self.host, self.words.sentence)
            assert fresh(self.session).stage() == stage
            self.moment = object()
            yield
            self.moment = None

    def caches_of_its_own(self):
        """Twins have the same cache keys, so one would be served the other's pages."""
        get, mark = BoundedCache.get, object()

        def get_own(cache, key, *rest, **options):
            return get(cache, (mark, key), *rest, **options)

        return self.replacing(BoundedCache, "get", get_own)

    def replacing(self, owner, name, function):
        """A patch by which the site learns something that the database does not hold."""

        def counted(*arguments, **options):
            self.looks_elsewhere += 1
            return function(*arguments, **options)

        return mock.patch.object(owner, name, counted)


@dataclass
class _Game:
    scene: Scene
    stage: str
    twin: bool | str


class _Radio(_Game):
    """Twins differ in who was hit (R15), in every uncalled cell, and in whose wreck is whose."""

    mode, options = "radio", {}

    def laid_by_hand(self):
        # The first cell of each ship, longest first. All lie along their row.
        wrecks = ["A1 B1 C1 D1 E1", "A1 B2 C3 D3 E4"]
        afloat = ["A4 G6 H6 I6 J6", "B6 G7 H7 I7 J7"]
        if self.twin:
            afloat = ["C6 D7 E7 G8 H9", "A4 I2 J2 B6 C7"]
            wrecks = wrecks if self.stage == "closed" else wrecks[::-1]
        if self.twin == OTHER_TOTALS:
            # J1 and F4 hit them, and F5 sinks a ship, at a time when only three fleets are left.
            afloat = ["C6 D7 E7 G8 F4", "A4 I2 J1 B6 C7"]
        return self._lay(["F1 B1 C1 D1 E1", *afloat, *wrecks])

    def _lay(self, fleets):
        key, streams = bytes(self.scene.session.game_key), {}
        for entry, bows in zip(self.scene.entries, fleets, strict=True):
            ships = zip(parse_shots(bows, 10), SHIP_LENGTHS.values(), strict=True)
            places = [(*divmod(bow.index(), 10), 11 - length) for bow, length in ships]
            streams[placement.fleet_key(key, entry.seed)] = [r * span + c for r, c, span in places]
        real = placement.byte_stream
        return self.scene.replacing(
            placement, "byte_stream", lambda key: iter(streams.get(key) or real(key))
        )

    def play(self, session):
        host, entries = self.scene.host, self.scene.entries
        call_all(session, [f"{row}{column}" for row in "EDCBA" for column in range(1, 6)])
        call_all(session, ["J1"])
        calling.undo_call(session, host)
        claims.queue_claim(session, entries[CY])
        for player in (BO, DI):
            claims.verify_claim(session, host, seed=str(entries[player].seed))

    def sink_ada(self, session):
        call_all(session, [f"F{column}" for column in range(1, 6)])


class _ShortRadio(_Radio):
    """Five lives, and Ed has a paper seat.

    Lives are public (R18), so twins differ only in what has not been called. That goes for the
    fleets that are out as well, until the close. Column 5 is called from the top: E5 puts Di and
    Ed out, and F5 would put out all the rest, so it spares them.
    """

    options = {"lives": 5}

    def laid_by_hand(self):
        afloat, wrecks = ["F5 B5 C5 D5 E5", "B5 C5 D5 E5 F5"], ["A5 B5 C5 D5 E5", "A1 B2 C3 D3 E4"]
        if self.twin:
            afloat = ["E1 D2 C3 B3 F5", "C2 F5 E4 B4 D4"]
            wrecks = wrecks if self.stage == "closed" else ["E2 D3 A4 B4 C4", "C3 A4 E5 D5 B5"]
        return self._lay(["F1 B2 C3 D3 E4", *afloat, *wrecks])

    def play(self, session):
        host, entries = self.scene.host, self.scene.entries
        self._draw(session, "A5 B5 C5 D5 E5 F5 J1")
        calling.undo_call(session, host)
        claims.queue_claim(session, entries[CY])
        for player in (BO, DI):
            claims.verify_claim(session, host, seed=str(entries[player].seed))

    def sink_ada(self, session):
        self._draw(session, "F4")

    def _draw(self, session, cells):
        for cell in parse_shots(cells, 10):
            with mock.patch.object(calling, "draw_at_random", return_value=cell):
                calling.draw_call(session, self.scene.host)


class _FiredRadio(_ShortRadio):
    """The same calls, all fired by Bo. Twins also differ in who else aims, and where (R23)."""

    options = {"lives": 5, "fire": True}

    def play(self, session):
        super().play(session)
        self._aim(session, {ADA: "J8", **self._others_aims()})

    def sink_ada(self, session):
        calling.draw_call(session, self.scene.host)  # The call that was undone comes first.
        self._aim(session, dict.fromkeys(range(5), ""))
        super().sink_ada(session)
        self._aim(session, {ADA: "J8", **self._others_aims()})

    def _others_aims(self):
        return {BO: "J8", ED: "H2"} if self.twin else {BO: "I9", DI: "G10"}

    def _draw(self, session, cells):
        for cell in cells.split():
            self._aim(session, {BO: cell})
            calling.draw_call(session, self.scene.host)

    def _aim(self, session, cells):
        for player, cell in cells.items():
            aims.set_aim(session, self.scene.entries[player], cell, own_ship=True)


class _Salvo(_Game):
    """Twins differ in whose ship was hit, whether it sank, who fired (S5) and waiting orders."""

    mode, options = "salvo", {}
    twins_afloat = (["K5 K6 K7", "L5 L6 L7", "M5 M6 M7"], ["B1 C1 D1", "B2 C2 D2", "B3 C3 D3"])

    def laid_by_hand(self):
        afloat = [["B1 B2 B3", "K1 K2 K3", "L1 L2 L3"], ["I1 I2 I3", "I5 I6 I7", "J1 J2 J3"]]
        wrecks = [["F1 F2 F3"], ["G1 G2 G3"]]
        if self.twin:
            afloat = self.twins_afloat
            wrecks.reverse()
        ships = tuple(
            DealtShip(player, tuple(parse_shots(cells, 15)))
            for player, own in enumerate([["A1 A2 A3"], *afloat, *wrecks], start=1)
            for cells in own
        )
        ocean = Ocean(15, range(1, 6), ships)
        return self.scene.replacing(salvo_rules, "lay_ocean", lambda *_, **__: ocean)

    def play(self, session):
        volleys = [["F1", "F2", "F3"], ["G1", "G2", "G3"], ["B1", "B2", "B3"]]
        shooters = (4, 2, 3) if self.twin else (2, 3, 4)
        enter(session, {1: ["O1"], **dict(sorted(zip(shooters, volleys, strict=True)))})
        publish_round(session)
        undo_round(session, self.scene.words.sentence)
        publish_round(session)
        send(session, 1, ["O2"])
        send(session, 2, ["M14", "M15"] if self.twin else ["N13", "N14", "N15"])

    def sink_ada(self, session):
        shooter, other = (3, 2) if self.twin else (2, 3)
        enter(session, dict(sorted([(shooter, ["A1", "A2", "A3"]), (other, ["O3"])])))
        publish_round(session)


class _HouseSalvo(_Salvo):
    """With every house rule (S11). Bo gives his place to a substitute.

    The same cells sink in both twins, but not the same player's ship. Orders left ahead differ.
    """

    options = dict.fromkeys(HOUSE_RULES, True)
    twins_afloat = (["K5 K6 K7", "L5 L6 L7", "M5 M6 M7"], ["B1 B2 B3", "C1 C2 C3", "D1 D2 D3"])

    def play(self, session):
        super().play(session)
        cells = parse_shots("M11 M12" if self.twin else "N11 N12 N13", 15)
        saving.leave_orders_ahead(session, self.scene.entries[CY], {3: cells})
        substitutes.substitute(session, self.scene.host, BO + 1, self.scene.words.substitute)
        # Drawn at random, it would differ between the twins.
        session.substitutions.get().seat.links.update(token="the-substitutes-private-link")


KINDS = {
    "radio": _Radio,
    "short": _ShortRadio,
    "fire": _FiredRadio,
    "salvo": _Salvo,
    "house": _HouseSalvo,
}
