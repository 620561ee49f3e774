"""A module in the subset, specialised for some constants and ready to be called."""

import builtins
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from importlib.machinery import SourceFileLoader
from importlib.util import resolve_name
from types import CodeType, ModuleType
from typing import Any, Literal, TypeVar

from .code import Effort, MachineCode
from .lowering.module import Entry, Externals, Module
from .subset.marks import CONSTANTS, External

T = TypeVar("T", bound=Callable[..., Any])
Mode = Effort | Literal["python"]


class Kernel:
    """`kernel[module.name]` is this kernel's own version of an exported function, a struct or a type.

    Machine code runs without the GIL, so threads may call it side by side.
    """

    def __init__(
        self,
        module: ModuleType,
        mode: Mode = "fast",
        constants: Mapping[str, Any] | None = None,
        externals: Externals | None = None,
    ) -> None:
        self._copies = _Copies()
        token = CONSTANTS.set(constants or {})
        try:
            copy = self._copies.of(module)
        finally:
            CONSTANTS.reset(token)
        self._lowered = Module(copy, externals or {})
        for function in vars(copy).values():
            if hasattr(function, "exported"):
                self._lowered.add_entry(function)
        self._code = _Current()
        self.compile(mode)

    def compile(self, mode: Mode) -> None:
        """Functions that were already handed out change too."""
        for function in list(self._lowered.reached) if mode == "python" else ():
            if isinstance(function, External) and not function.linked:
                self._lowered.add_entry(function)
                function.linked = partial(self._code.call, self._lowered.entries[function])
        self.text, self._interpreted = self._lowered.text(), mode == "python"
        self._code.code = MachineCode(self.text, "quick" if mode == "python" else mode)

    @property
    def size(self) -> int:
        """Roughly the instructions to be compiled. Those that SROA removes, and labels, are left out."""
        return self.text.count(" = ") - self.text.count(" = alloca ") - self.text.count(" = load ")

    def __getitem__(self, original: T) -> T:
        copy = self._copies.modules.get(original.__module__)
        own: Any = vars(copy)[original.__name__] if copy else original
        if not isinstance(own, type):
            if own not in self._lowered.entries:
                raise LookupError(f"this kernel does not export {original.__name__}")
            own = partial(self._call, own)
        result: T = own
        return result

    def _call(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        entry = self._lowered.entries[function]
        if not self._interpreted:
            return self._code.call(entry, *args, **keywords)
        # By way of memory, so that the arguments are converted and checked as they are for machine code.
        call = entry.pack(args, keywords)
        return function(*(getattr(call, name) for name in entry.arguments))


class _Current:
    """The machine code that calls go to."""

    code: MachineCode

    def call(self, entry: Entry, /, *args: Any, **keywords: Any) -> Any:
        call = entry.pack(args, keywords)
        self.code.call(entry.symbol, call._address)
        return getattr(call, "result", None)


class _Copies:
    """Runs a module afresh, and with it each module of a package called `kernels` that it imports."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}

    def of(self, module: ModuleType) -> ModuleType:
        if module.__name__ not in self.modules:
            copy = self.modules[module.__name__] = ModuleType(module.__name__)
            copy.__package__, copy.__loader__ = module.__package__, module.__loader__
            vars(copy)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(_code_of(module), vars(copy))
        return self.modules[module.__name__]

    def _import(self, name: str, scope: Any, local: Any, names: Any = (), level: int = 0) -> ModuleType:
        module = builtins.__import__(name, scope, local, names, level)
        full = resolve_name("." * level + name, scope["__package__"])
        if "kernels" not in full.split(".")[-2:]:
            return module
        if not names:
            raise ImportError(f"a kernel must import {full} with `from`, to get its own copy")
        if not hasattr(module, "__path__"):
            return self.of(module)
        package = ModuleType(full)
        vars(package).update({each: self.of(sys.modules[f"{full}.{each}"]) for each in names})
        return package


@lru_cache(maxsize=64)
def _code_of(module: ModuleType) -> CodeType:
    code = SourceFileLoader(module.__name__, str(module.__file__)).get_code(module.__name__)
    assert code
    return code
