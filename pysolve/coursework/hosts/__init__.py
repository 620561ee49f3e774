"""What runs in the process of a submission that is not Prolog."""
