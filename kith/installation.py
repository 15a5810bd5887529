"""The data folder. Settings are read from it, so nothing here may need them."""

import os
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

import platformdirs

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

    def exists(self) -> bool:
        return self.database.exists()

    def prepare(self) -> None:
        """Make the folder and the secret key, unless they are there."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.secret_key():
            key_file = self.folder / "secret_key"
            key_file.touch(mode=0o600)
            key_file.write_text(secrets.token_urlsafe(50))

    def secret_key(self) -> str:
        return self._read("secret_key")

    def served_address(self) -> tuple[str, int]:
        """Where the server last listened, so that other commands print links that work."""
        host, _, port = self._read("address").rpartition(" ")
        return (host, int(port)) if host else (DEFAULT_HOST, DEFAULT_PORT)

    def record_address(self, host: str, port: int) -> None:
        (self.folder / "address").write_text(f"{host} {port}")

    def fresh_scratch_folder(self) -> Path:
        """An empty folder for temporary files, less whatever a crash left there."""
        scratch = self.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(exist_ok=True)
        return scratch

    def _read(self, name: str) -> str:
        file = self.folder / name
        return file.read_text().strip() if file.exists() else ""
