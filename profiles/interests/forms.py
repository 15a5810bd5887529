from typing import Any

from django import forms
from django.db.models import QuerySet

from kith.forms import LineField
from profiles.models.interests import MAX_NAME_LENGTH, Interest


class NameForm(forms.Form):
    name = LineField(max_length=MAX_NAME_LENGTH, required=False)


class TargetForm(forms.Form):
    """One of the given interests."""

    to = forms.ModelChoiceField[Interest](
        None, error_messages={"invalid_choice": "That interest no longer exists."}
    )

    def __init__(self, data: Any, interests: QuerySet[Interest], *, required: bool) -> None:
        super().__init__(data)
        field = self.fields["to"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset, field.required = interests, required
