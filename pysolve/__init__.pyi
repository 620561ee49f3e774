"""The public names. Everything else in the package is private."""

from .api.answers.result import Result as Result
from .api.answers.strategy import Strategy as Strategy
from .api.doctor import doctor as doctor
from .api.examples import examples as examples
from .api.game import Game as Game
from .api.loading import load as load
from .api.loading import loads as loads
from .api.position import Position as Position
from .api.questions.proving import load_certificate as load_certificate
from .api.questions.strategies import load_strategy as load_strategy
from .api.questions.tablebases import load_tablebase as load_tablebase
from .api.sweeping import sweep as sweep
from .coursework.exercises import exercise as exercise
from .coursework.grading import grade as grade
from .coursework.matches.tournament import match as match
from .coursework.self_checks import selfcheck as selfcheck
from .model.errors import EngineError as EngineError
from .model.errors import InputError as InputError
from .model.errors import LimitReached as LimitReached
from .model.errors import NotApplicable as NotApplicable
from .model.errors import PysolveError as PysolveError
from .model.errors import RuleError as RuleError
from .model.moves import Move as Move
from .model.rules import Chance as Chance
from .model.rules import End as End
from .model.rules import Simultaneous as Simultaneous
from .model.rules import Turn as Turn
from .model.terms import String as String
from .model.terms import Term as Term
from .model.terms import Variable as Variable
from .workbench.server import open_workbench as open_workbench
from .workbench.site import site as site

__version__: str
