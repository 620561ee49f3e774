"""The normal form."""

from pysolve.api.session import Session
from pysolve.hidden.normal_form import NormalForm
from pysolve.hidden.table import Table
from pysolve.model.place import Place
from pysolve.reference.earning import require_finite


def matrix(session: Session, place: Place) -> Table:
    session.require_pure_rules()
    require_finite(place)
    return Table(NormalForm(place))
