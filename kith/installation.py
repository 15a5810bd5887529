"""The data folder. Settings are read from it, so nothing here may need them."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import environ
import platformdirs
from django.core.management import CommandError
from filelock import FileLock, Timeout

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


@dataclass(frozen=True)
class Installation:
    folder: Path

    @classmethod
    def locate(cls) -> "Installation":
        folder = os.environ.get("KITH_DATA_DIR") or platformdirs.user_data_dir("kith")
        return cls(Path(folder).expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.folder / "kith.sqlite3"

    def lock(self, name: str) -> FileLock:
        return FileLock(self.folder / f"{name}.lock")

    @contextlib.contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keep out a second embedded server, or a restore."""
        lock = self.lock("server")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            raise CommandError(f"Kith is already serving {self.folder}. Stop it first.") from None
        try:
            yield
        finally:
            lock.release()

    def read_settings(self) -> None:
        """Add the folder's `.env` to the environment, which takes precedence."""
        # Opened here: given a path, the library would pass over a file that it may not read.
        with (
            contextlib.suppress(FileNotFoundError),
            (self.folder / ".env").open(encoding="utf-8-sig", errors="replace") as file,
        ):
            environ.Env.read_env(file, parse_comments=False)

    def prepare(self) -> None:
        """Make the folder and the secret key, unless they are there."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.folder.stat().st_mode & 0o077:  # Someone made it for us.
            with contextlib.suppress(PermissionError):  # `kith doctor` says so.
                self.folder.chmod(0o700)
        with self.lock("start"):
            if not self.secret_key():
                self.store_secret_key(secrets.token_urlsafe(50))

    def store_secret_key(self, key: str) -> None:
        draft = self.folder / "secret_key.new"
        draft.touch(mode=0o600)
        draft.write_text(key)
        draft.replace(self.folder / "secret_key")

    def secret_key(self) -> str:
        return self._read("secret_key")

    def served_address(self) -> tuple[str, int]:
        """Where the server last listened, so that other commands print links that work."""
        host, _, port = self._read("address").rpartition(" ")
        return (host, int(port)) if host else (DEFAULT_HOST, DEFAULT_PORT)

    def record_address(self, host: str, port: int) -> None:
        (self.folder / "address").write_text(f"{host} {port}")

    def fresh_scratch_folder(self, name: str) -> Path:
        """An empty folder for one server's temporary files, less whatever a crash left there."""
        scratch = self.folder / "scratch" / name
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True, exist_ok=True)
        return scratch

    def _read(self, name: str) -> str:
        file = self.folder / name
        return file.read_text().strip() if file.exists() else ""
