"""Setting and grading assignments."""
