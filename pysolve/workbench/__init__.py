"""The browser workbench: one front end over one JSON interface, with a local host and a static one."""
