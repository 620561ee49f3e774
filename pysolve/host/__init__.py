"""All that depends on the operating system. Nothing here asks the system anything on import."""
