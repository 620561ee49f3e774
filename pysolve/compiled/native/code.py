"""LLVM text to functions that Python can call."""

import ctypes

import llvmlite.binding as llvm

_WORD, _POINTER = ctypes.c_int64, ctypes.c_void_p


class MachineCode:
    """Calls release Python's lock, so threads run them side by side."""

    def __init__(self, text: str, optimise: bool) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            cpu=llvm.get_host_cpu_name(),
            features=llvm.get_host_cpu_features().flatten(),
            opt=2 * optimise,
            jit=True,
        )
        # A context of its own, as LLVM's global one would keep every game's types for good.
        self._context = llvm.create_context()
        module = llvm.parse_assembly(text, self._context)
        module.triple, module.data_layout = llvm.get_process_triple(), str(target.target_data)
        module.verify()
        # The formulas are already folded and shared, so LLVM's full pipeline would only take time.
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options()))
        self._engine = llvm.create_mcjit_compiler(module, target)
        self._engine.finalize_object()
        address = self._engine.get_function_address
        self.run = ctypes.CFUNCTYPE(_WORD, _POINTER)(address("run"))
        self.rehash = ctypes.CFUNCTYPE(None, _POINTER, _WORD, _WORD, _POINTER, _WORD)(address("rehash"))

    def __del__(self) -> None:
        # The engine's module lives in the context, so the engine must go first.
        if engine := self.__dict__.get("_engine"):
            engine.close()


def load_llvm() -> None:
    """Touch LLVM's own code, some 50 MiB, so that a small memory limit is not charged for it later."""
    MachineCode("define i64 @run(ptr %p) { ret i64 0 }\ndefine void @rehash() { ret void }", optimise=True)
