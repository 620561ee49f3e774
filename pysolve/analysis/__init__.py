"""Questions about the rules themselves: sizes, faults, and whether engines agree."""
