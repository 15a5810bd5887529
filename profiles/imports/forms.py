from django import forms

from profiles.imports import limits


class UploadForm(forms.Form):
    file = forms.FileField(
        label="History or bookmarks file",
        help_text=f"Kith works out what kind it is. Up to {limits.FILE_LIMIT}.",
        error_messages={"required": "Choose a file.", "empty": "The file is empty."},
        widget=forms.FileInput(
            {"data-max-bytes": limits.MAX_FILE_BYTES, "data-too-large": limits.TOO_LARGE}
        ),
    )
    reads_pages = forms.BooleanField(
        label="Read the pages too",
        required=False,
        help_text=(
            "Then you can search their text, and your interests come out sharper. This server "
            "fetches them slowly, newest first and without your cookies. The sites see its visits."
        ),
    )
