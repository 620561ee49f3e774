import argparse

from pysolve.api.doctor import doctor
from pysolve.cli.output import ANSWERED, FAULT_FOUND, emit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "PYSOLVE_SWIPL names the swipl to use."


def run(args: argparse.Namespace) -> int:
    diagnosis = doctor()
    emit(args, diagnosis)
    return ANSWERED if diagnosis.ok else FAULT_FOUND
