from django import forms

from kith.forms import LineField
from profiles.models.interests import MAX_NAME_LENGTH


class NameForm(forms.Form):
    name = LineField(max_length=MAX_NAME_LENGTH, required=False)
