"""Games for easyAI's negamax, with its table, `unmake_move`, central moves first and local win tests.

Run as `python -m benchmarks.peers.easy_ai GAME SIZE...`. Prints the value for the first player.
"""

import sys

from easyAI import Negamax, TranspositionTable, TwoPlayerGame

WIN = 100


def central_first(width, height):
    cells = [(x, y) for x in range(width) for y in range(height)]
    return sorted(cells, key=lambda cell: abs(2 * cell[0] - width + 1) + abs(2 * cell[1] - height + 1))


class Board(TwoPlayerGame):
    def __init__(self, width, height):
        self.players = [None, None]
        self.current_player = 1
        self.width, self.height = width, height
        self.board = bytearray(width * height)

    def ttentry(self):
        return bytes(self.board)


class InARow(Board):
    """An m,n,k-game."""

    def __init__(self, width, height, length=4):
        super().__init__(width, height)
        self.order = [x * height + y for x, y in central_first(width, height)]
        self.lines = [[] for _ in self.board]
        for x, y in central_first(width, height):
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
                if x + dx * (length - 1) < width and 0 <= y + dy * (length - 1) < height:
                    start, step = x * height + y, dx * height + dy
                    line = slice(start, start + step * (length - 1) + 1, step)
                    for cell in range(start, line.stop, step):
                        self.lines[cell].append(line)
        self.complete = [None, bytes([1] * length), bytes([2] * length)]
        self.won = [False]

    def possible_moves(self):
        return [cell for cell in self.order if not self.board[cell]]

    def make_move(self, cell):
        board, complete = self.board, self.complete[self.current_player]
        board[cell] = self.current_player
        self.won.append(any(board[line] == complete for line in self.lines[cell]))

    def unmake_move(self, cell):
        self.board[cell] = 0
        self.won.pop()

    def is_over(self):
        return self.won[-1] or len(self.won) > len(self.board)

    def scoring(self):
        return -WIN if self.won[-1] else 0


class ConnectFour(InARow):
    def __init__(self, width, height):
        super().__init__(width, height)
        self.columns = [x * height for x, _ in central_first(width, 1)]

    def possible_moves(self):
        cells = (self.board.find(0, bottom, bottom + self.height) for bottom in self.columns)
        return [cell for cell in cells if cell >= 0]


class Domineering(Board):
    def __init__(self, width, height):
        super().__init__(width, height)
        cells = central_first(width, height)
        upright = [(x * height + y, x * height + y + 1) for x, y in cells if y + 1 < height]
        flat = [(x * height + y, (x + 1) * height + y) for x, y in cells if x + 1 < width]
        self.dominoes = [None, upright, flat]

    def possible_moves(self):
        board = self.board
        return [(a, b) for a, b in self.dominoes[self.current_player] if not board[a] and not board[b]]

    def make_move(self, domino):
        self.board[domino[0]] = self.board[domino[1]] = 1

    def unmake_move(self, domino):
        self.board[domino[0]] = self.board[domino[1]] = 0

    def is_over(self):
        return all(self.board[a] or self.board[b] for a, b in self.dominoes[self.current_player])

    def scoring(self):
        return -WIN


GAMES = {"connect_four": ConnectFour, "mnk": InARow, "domineering": Domineering}

if __name__ == "__main__":
    game = GAMES[sys.argv[1]](*map(int, sys.argv[2:]))
    search = Negamax(len(game.board), win_score=WIN, tt=TranspositionTable())
    search(game)
    print((search.alpha > 0) - (search.alpha < 0))
