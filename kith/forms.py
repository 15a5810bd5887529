from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Makes `{{ form }}` come out in Kith's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
