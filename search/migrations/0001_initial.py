import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('community', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Bang',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(db_index=False, max_length=20)),
                ('template', models.CharField(max_length=500)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bangs', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
                'constraints': [models.UniqueConstraint(fields=('member', 'name'), name='one_bang_each')],
            },
        ),
        migrations.CreateModel(
            name='SiteRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('site', models.CharField(max_length=253)),
                ('effect', models.CharField(choices=[('raise', 'Raise'), ('lower', 'Lower'), ('block', 'Block')], max_length=5)),
                ('community', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='site_rules', to='community.community')),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='site_rules', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['site'],
                'constraints': [models.UniqueConstraint(fields=('member', 'site'), name='one_rule_per_member'), models.UniqueConstraint(fields=('community', 'site'), name='one_rule_per_community'), models.CheckConstraint(condition=models.Q(('member', None), ('community', None), _connector='XOR'), name='rule_has_one_owner')],
            },
        ),
    ]
