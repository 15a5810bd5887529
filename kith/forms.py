from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Makes `{{ form }}` come out in Kith's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class LineField(forms.CharField):
    """Text in any direction, stored on one line however many `rows` it is typed in."""

    def __init__(self, *, rows: int = 1, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows}) if rows > 1 else forms.TextInput()
        widget.attrs["dir"] = "auto"
        super().__init__(widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return " ".join(str(value or "").split())


class LinesField(forms.CharField):
    """A list, typed one item to a line or with commas between."""

    MAX_ITEMS = 500

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": 4, "dir": "auto"})
        super().__init__(widget=widget, required=False, max_length=50_000, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(value).replace(",", "\n").splitlines()
        items = list(dict.fromkeys(line.strip() for line in lines if line.strip()))
        if len(items) > self.MAX_ITEMS:
            raise ValidationError(f"The list may have {self.MAX_ITEMS} items at most.")
        return items


@contextmanager
def refusals_shown_in(form: forms.BaseForm) -> Iterator[None]:
    """Show an action's refusal as the form's error, and carry on after the block."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)


def checked_by(form_class: type[forms.BaseForm], data: Mapping[str, Any]) -> dict[str, Any]:
    """The cleaned values, for callers with no form on screen in which to show errors."""
    form = form_class(data)
    if not form.is_valid():
        raise ValidationError(
            [
                f"{name}: {errors[0]}".removeprefix("__all__: ")
                for name, errors in form.errors.items()
            ]
        )
    return form.cleaned_data
