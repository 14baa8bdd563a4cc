"""Evidence of where a proposed call came from.

A call's source is public because choosing can favour someone (R6), so a form cannot simply claim
one. The server signs what it recommends or draws, and need not work it out again to accept it.
"""

from django.core.signing import BadSignature, Signer

from calls.models import Call
from fleets.coordinates import Coordinate
from sessions_app.models import Session


def issue(session: Session, move: int, coordinate: Coordinate, source: Call.Source) -> str:
    return _signer(session, move, coordinate).sign(source.value)


def source_of(voucher: str, session: Session, move: int, coordinate: Coordinate) -> Call.Source:
    try:
        return Call.Source(_signer(session, move, coordinate).unsign(voucher))
    except BadSignature:
        return Call.Source.CHOSEN


def _signer(session: Session, move: int, coordinate: Coordinate) -> Signer:
    return Signer(salt=f"calls.vouchers:{session.code}:{move}:{coordinate}")
