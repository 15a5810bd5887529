"""Kith's real settings, in a throwaway data folder and with nothing outside to talk to."""

import atexit
import os
import shutil
import tempfile

from kith.installation import Installation
from tests.support import services

_folder = tempfile.mkdtemp(prefix="kith-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("KITH_")]:
    if not _name.startswith("KITH_TEST_"):
        del os.environ[_name]
os.environ.update(
    KITH_DATA_DIR=_folder, KITH_ENGINES="none", KITH_MODEL="none", KITH_FETCH_DELAY="0"
)
Installation.locate().prepare()
if services.IS_SCALED:
    os.environ.update(
        KITH_DATABASE_URL=services.shared_postgresql().new_database(),
        KITH_REDIS_URL="redis://127.0.0.1:1",  # Never used: see CACHES.
    )

from kith.settings import *  # noqa: E402, F403

if services.IS_SCALED:
    # Tests look into the cache. The servers that they start use a real Redis.
    CACHES["default"]["BACKEND"] = "django.core.cache.backends.locmem.LocMemCache"  # noqa: F405
else:
    # A file, as in production: threads share an in-memory database without waiting for its lock.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
