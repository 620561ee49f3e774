"""The Game Description Language (GDL), translated to Prolog that follows the rules contract."""

from functools import cache, partial

from pysolve.formats.gdl.description import Description
from pysolve.formats.gdl.interpreter import GdlRules
from pysolve.formats.gdl.lint import warnings_about
from pysolve.formats.gdl.reader import read_rules
from pysolve.formats.gdl.stratification import stratified
from pysolve.formats.gdl.translation import translate
from pysolve.model.definition import Definition, Setup
from pysolve.model.source import Source


def read(source: Source, setup: Setup) -> Definition:
    setup.allow_only("state", "turn", kind="rules written in GDL")
    game = Description(source, read_rules(source), stratified)
    # Only Prolog reads a start that is written as a Prolog term.
    stand_in = partial(GdlRules, game) if setup == Setup() else None
    return Definition(source, None, cache(lambda: translate(game)), game, warnings_about(game), stand_in)
