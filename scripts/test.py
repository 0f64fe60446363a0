"""Install what the tests need and run them all. Options go on to pytest."""

import shutil
import sys

from environment import install, python

install("test")
if not any(map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))):
    with_libraries = ["--with-deps"] if sys.platform == "linux" and shutil.which("apt-get") else []
    python("-m", "playwright", "install", *with_libraries, "chromium")
python("-m", "pytest", "--numprocesses=2", "--dist=worksteal", *sys.argv[1:])
