from pysolve import End, Turn

LINES = [{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}]


class Notakto:
    players = ("first", "second")
    initial = frozenset()

    def node(self, marked):
        player = len(marked) % 2
        if any(line <= marked for line in LINES):
            return End((1, -1) if player == 0 else (-1, 1))
        return Turn(
            player, [(("mark", cell), marked | {cell}) for cell in range(1, 10) if cell not in marked]
        )
