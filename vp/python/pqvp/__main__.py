import sys

try:
    from pqvp.cli import main

    sys.exit(main())
except KeyboardInterrupt:
    sys.exit(130)
