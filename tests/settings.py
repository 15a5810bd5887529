"""Kith's real settings, in a throwaway data folder and with nothing outside to talk to."""

import atexit
import os
import shutil
import tempfile

from kith.installation import Installation

_folder = tempfile.mkdtemp(prefix="kith-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("KITH_")]:
    if not _name.startswith("KITH_TEST_"):
        del os.environ[_name]
os.environ.update(
    KITH_DATA_DIR=_folder, KITH_ENGINES="none", KITH_MODEL="none", KITH_FETCH_DELAY="0"
)
Installation.locate().prepare()

from kith.settings import *  # noqa: E402, F403

# A file, as in production: threads share an in-memory database without waiting for its lock.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
