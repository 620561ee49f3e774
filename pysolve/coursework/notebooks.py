"""A Jupyter notebook as the files that it stands for."""

import ast
import json
import re
import warnings
from pathlib import PurePosixPath

from pysolve.model.errors import InputError

_WRITES = re.compile(r"\s*%%(?:write)?file +(-a +)?(\S+).*\n")
_TIMED = re.compile(r"\s*%%(?:time|capture)\b.*\n")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:[%!][A-Za-z].*|[\w.]+\?\??)$")
_DEFINED = re.compile(r"(?m)^(?:def|class) +(\w+)")
_FAILURES = ast.Tuple([ast.Name("Exception"), ast.Name("SystemExit")])


def files_of_notebook(name: str, text: str) -> dict[str, str]:
    """Its code as one program, the files that its cells write, and its prose."""
    try:
        notebook = json.loads(text)
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
        language = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("which is not a notebook") from None
    path, files, code = PurePosixPath(name), dict[str, str](), []
    for source in (source for kind, source in cells if kind == "code" and source.strip()):
        if found := _WRITES.match(source):
            written = PurePosixPath(found[2].strip("'\"").replace("\\", "/")).name.lstrip(".")
            target = str(path.parent / (re.sub(r"[^\w.-]", "_", written)[-100:] or "cell"))
            files[target] = files.get(target, "") * bool(found[1]) + source[found.end() :] + "\n"
        else:
            code.append(source)
    if "prolog" in language.lower():
        suffix, program = ".pl", "\n\n".join(cell for cell in code if not cell.lstrip().startswith("?-"))
    else:
        suffix, program = ".py", _python(code)
    prose = "\n\n".join(source for kind, source in cells if kind != "code")
    own = {str(path.with_suffix(suffix)): program, str(path.with_suffix(".md")): prose}
    return {file: content + "\n" for file, content in own.items() if content.strip()} | files


def _python(cells: list[str]) -> str:
    """As in Jupyter, a statement that fails, such as a plot or a trial, does not undo the definitions."""
    future: list[str] = []
    parts: list[str] = []
    broken: dict[str, str] = {}
    for cell in cells:
        cell = cell[timed.end() :] if (timed := _TIMED.match(cell)) else cell
        if cell.lstrip().startswith("%%"):
            continue
        statements = _statements(cell) or _statements(_MAGIC.sub(r"\1pass", cell))
        if statements is None:
            broken |= dict.fromkeys(_DEFINED.findall(cell), cell)
        for statement in statements or ():
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                future.append(ast.unparse(statement))
            elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
                parts.append(ast.unparse(statement))
            else:
                ignored = ast.ExceptHandler(_FAILURES, None, [ast.Pass()])
                parts.append(ast.unparse(ast.Try([statement], [ignored], [], [])))
    program = "\n\n".join(future + parts)
    # Where the only definition of a name does not parse, the student must hear of it.
    defined = set(_DEFINED.findall(program))
    return "\n\n".join(
        [program, *dict.fromkeys(cell for name, cell in broken.items() if name not in defined)]
    )


def _statements(cell: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(cell).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
