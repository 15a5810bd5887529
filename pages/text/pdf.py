"""Reads a PDF in a process of its own, since a small file can keep the parser busy for hours."""

import io
import subprocess
import sys

TIME_LIMIT_SECONDS = 20


def title_and_text(data: bytes, limit: int) -> tuple[str, str]:
    """As much as can be read in time. A damaged or locked file may give nothing."""
    command = [sys.executable, "-P", __file__, str(limit), str(TIME_LIMIT_SECONDS)]
    try:
        output = subprocess.run(
            command, input=data, capture_output=True, timeout=TIME_LIMIT_SECONDS
        ).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    title, _, text = output.decode(errors="replace").partition("\n")
    return title, text


def _print_document(limit: int, seconds: int) -> None:
    """The title on one line, then each page as soon as it is read."""
    import faulthandler
    import unicodedata

    import pypdf

    def emit(text: str) -> None:
        # NFKC takes apart the ligatures of typeset text, as in "ﬁle".
        sys.stdout.buffer.write(unicodedata.normalize("NFKC", f"{text}\n").encode(errors="replace"))
        sys.stdout.buffer.flush()

    faulthandler.dump_traceback_later(seconds, exit=True)  # Even if the parent is killed first.
    reader = pypdf.PdfReader(io.BytesIO(sys.stdin.buffer.read()))
    title = reader.metadata.title if reader.metadata else None
    emit(" ".join(title.split()) if isinstance(title, str) else "")
    for page in reader.pages:
        text = page.extract_text()[:limit]
        emit(text)
        limit -= len(text)
        if limit <= 0:
            break


if __name__ == "__main__":
    _print_document(*map(int, sys.argv[1:]))
