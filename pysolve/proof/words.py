"""An argument in words."""

from collections.abc import Iterator

from pysolve.model.errors import describe_play
from pysolve.model.numbers import Value, counted, show_value
from pysolve.proof.argument import Argument, Step

_LONGEST_INLINE = 60


def in_words(argument: Argument) -> str:
    root = argument.root
    picture = [] if inline(root) and "\n" not in _without_turn(root) else [root.position.rstrip("\n"), ""]
    opening = headline(argument, None if picture else inline(root))
    lines = [*picture, opening, *_lines(argument, root, 1), *conclusions(argument)]
    if argument.cut_short:
        lines.append(f"(--depth {argument.depth + 2} goes further)")
    return "\n".join(lines)


def headline(argument: Argument, position: str | None = None) -> str:
    root, best = argument.root, argument.best_move
    if root.kind == "end":
        return f"The game is over: {_ending(argument, root)}."
    claim = f"{position or 'This position'} is {standing(argument, root)}"
    if argument.why_not is not None:
        return f"{claim}. {_judgement(argument)}"
    if root.kind == "chance":
        return f"{claim}, the average over what chance can do."
    if not argument.decisive:
        return f"{claim}: {best} gets that much whatever follows, and no move gets more."
    if root.value == 0:
        return f"{claim}: {best} keeps {argument.player} from losing, and no move wins."
    return f"{claim}, by {best}." if root.value > 0 else f"{claim}: every move has an answer."


def conclusions(argument: Argument) -> list[str]:
    """How the game goes on with best play, and what was taken on trust."""
    line, sentences = argument.line, []
    if line.moves:
        start = f"After {argument.why_not}, " if argument.why_not else ""
        count = counted(len(line.moves), "move")
        step = argument.root.steps[0] if argument.why_not else argument.root
        if line.is_longest and argument.decisive:
            length = f"in {count}, and no sooner" if line.is_quickest else f"within {count}"
            opening = f"{start}{_winner(argument, step.value)} wins {length}"
        else:
            # A line that merely keeps the value says nothing of how long the game must last.
            rest = "line of best play is" if line.ends else "line of best play begins"
            rest = (
                f"play ends in {count} if the winner hurries and the loser delays"
                if line.is_quickest
                else f"one {rest}"
            )
            opening = start + rest if start else rest.capitalize()
        sentences.append(f"{opening}: {describe_play(line.moves)}.")
    if argument.assumes:
        claims = " and ".join(argument.assumes)
        sentences.append(f"This assumes the declared {claims}, which `pysolve check` tests.")
    return sentences


def standing(argument: Argument, step: Step) -> str:
    """`lost for first`, `drawn` or `worth 3 to ann`."""
    if not argument.decisive:
        return f"worth {_amount(step.value)} to {argument.player}"
    if step.value == 0:
        return "drawn"
    player = step.to_move or argument.player
    return f"{'won' if player == _winner(argument, step.value) else 'lost'} for {player}"


def verdict(argument: Argument, step: Step) -> str:
    return _ending(argument, step) if step.kind == "end" else standing(argument, step)


def inline(step: Step) -> str | None:
    """The position on one line, if it fits."""
    if step.board:
        rows = ["".join(cell or "." for cell in row) for row in step.board]
    else:
        rows = [" ".join(row.split()) for row in _without_turn(step).splitlines()]
    text = " / ".join(filter(None, rows))
    return text if 0 < len(text) <= _LONGEST_INLINE else None


def _without_turn(step: Step) -> str:
    return step.position.strip("\n").removesuffix(f"\nturn = {step.to_move}")


def _judgement(argument: Argument) -> str:
    move, step = argument.why_not, argument.root.steps[0]
    if not argument.keeps_value:
        gets = ("loses" if step.value else "only draws") if argument.decisive else None
        return (
            f"{move} is a mistake: it {gets or f'gets {_amount(step.value)}'}. {argument.best_move} is best."
        )
    if argument.decisive and step.value < 0:
        return f"{move} loses, but so does every move."
    return f"Nothing is wrong with {move}: it keeps that value."


def _lines(argument: Argument, parent: Step, level: int) -> Iterator[str]:
    for step in parent.steps:
        odds = "" if step.probability is None else f" ({show_value(step.probability)})"
        if parent.kind != "one" and step.kind == "one" and step.steps:
            again = parent.to_move in (None, step.to_move)
            action = f"is {'followed' if again else 'answered'} by {step.steps[0].move}, leaving"
            reached = step.steps[0]
        else:
            action, reached = "leaves", step
        tail = ":" if reached.steps else " (as above)" if reached.repeated else ""
        yield f"{'  ' * level}{step.move}{odds} {action} {_result(argument, reached)}{tail}"
        yield from _lines(argument, reached, level + 1)
    if parent.omitted:
        yield f"{'  ' * level}and {parent.omitted:,} more, which --depth 1 shows"


def _result(argument: Argument, step: Step) -> str:
    position = inline(step)
    if step.kind == "end":
        return f"{f'{position},' if position else 'a position'} where {_ending(argument, step)}"
    return f"{f'{position}, which' if position else 'a position that'} is {standing(argument, step)}"


def _ending(argument: Argument, step: Step) -> str:
    if argument.decisive:
        return f"{_winner(argument, step.value)} has won" if step.value else "it is a draw"
    return ", ".join(f"{player} gets {show_value(payoff)}" for player, payoff in (step.payoffs or {}).items())


def _winner(argument: Argument, value: Value) -> str:
    return next(player for player in argument.players if (player == argument.player) == (value > 0))


def _amount(value: Value) -> str:
    return f"about {value:.9g}" if isinstance(value, float) else show_value(value)
