"""How each kind of assignment is judged. Each module has a `Judge`, made once from the assignment."""
