"""Install Downslope and start the app. Options go on to Streamlit."""

import sys
from contextlib import suppress

from environment import install, python

install()
with suppress(KeyboardInterrupt):
    python("-m", "downslope", *sys.argv[1:])
