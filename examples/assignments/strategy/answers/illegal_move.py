# Faulty: the heaps are numbered from 1.
def choose(game, heaps):
    total = heaps[0] ^ heaps[1] ^ heaps[2]
    for index, size in enumerate(heaps):
        if size ^ total < size:
            return "take", index, size - (size ^ total)
    return None
