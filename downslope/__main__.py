"""`python -m downslope`."""

import sys

from downslope.cli import main

sys.exit(main())
