import sys

from pqvp.cli import main

sys.exit(main())
