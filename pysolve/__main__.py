import sys

from pysolve.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
