"""Programs that play each other: entrants, the referee, tournaments and their results."""
