"""From the typed tree of a .game file to one integer form, and the two engines that run it."""
