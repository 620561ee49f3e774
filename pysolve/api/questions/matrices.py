"""The normal form."""

from pysolve.api.session import Session
from pysolve.hidden.normal_form import NormalForm
from pysolve.hidden.table import Table
from pysolve.model.place import Place


def matrix(session: Session, place: Place) -> Table:
    session.require_pure_rules()
    return Table(NormalForm(place))
