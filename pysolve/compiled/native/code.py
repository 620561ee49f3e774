"""LLVM text to functions that Python can call."""

import ctypes
import threading
import weakref
from typing import Any, Literal

import llvmlite.binding as llvm

from pysolve.host.watchdog import work_is_aside
from pysolve.model.limits import budget, default_memory, limited

# Quick to compile; well compiled; or put through all of LLVM's passes, which vectorise loops.
Effort = Literal["quick", "fast", "full"]
_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class MachineCode:
    """Calls release Python's lock, so threads run them side by side."""

    def __init__(self, text: str, effort: Effort) -> None:
        self._entries: dict[str, Any] = {}
        budget().wait_for(lambda: self._compile(text, effort))

    def _compile(self, text: str, effort: Effort) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            cpu=llvm.get_host_cpu_name(),
            features=llvm.get_host_cpu_features().flatten(),
            opt=0 if effort == "quick" else 2,
            jit=True,
        )
        # A context of its own, as LLVM's global one would keep every game's types for good.
        context = llvm.create_context()
        module = llvm.parse_assembly(text, context)
        module.triple, module.data_layout = llvm.get_process_triple(), str(target.target_data)
        module.verify()
        _optimise(module, target, effort)
        self._engine = llvm.create_mcjit_compiler(module, target)
        weakref.finalize(self, _release, self._engine, context).atexit = False
        self._engine.finalize_object()

    def call(self, symbol: str, address: int) -> None:
        if symbol not in self._entries:
            self._entries[symbol] = _ENTRY(self._engine.get_function_address(symbol))
        self._entries[symbol](address)


def _release(engine: Any, context: Any) -> None:
    """The engine's module lives in the context, so the engine must go first."""

    def close() -> None:
        engine.close()
        context.close()

    if work_is_aside():
        # llvmlite makes one call at a time, and a compilation that was left behind may take long.
        threading.Thread(target=close).start()
    else:
        close()


def _optimise(module: Any, target: Any, effort: Effort) -> None:
    tuning = llvm.create_pipeline_tuning_options()
    if effort == "full":
        tuning.speed_level, tuning.loop_vectorization, tuning.slp_vectorization = 3, True, True
    builder = llvm.create_pass_builder(target, tuning)
    if effort == "full":
        passes = builder.getModulePassManager()
    else:
        # A game's formulas are already folded and shared, so more passes would only take time.
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)


def load_llvm() -> None:
    """Touch LLVM's own code, some 50 MiB, so that a small memory limit is not charged for it later."""
    with limited(memory=default_memory()):
        MachineCode("define i64 @run(ptr %p) { ret i64 0 }", "fast")
