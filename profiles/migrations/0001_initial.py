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
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('title', models.CharField(max_length=200)),
                ('reading', models.CharField(choices=[('waiting', 'Waiting'), ('fetched', 'Fetched'), ('captured', 'Captured'), ('title only', 'Title Only')], default='waiting', max_length=10)),
                ('read_at', models.DateTimeField(null=True)),
                ('visited_at', models.DateTimeField(null=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pages', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Content',
            fields=[
                ('page', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='content', serialize=False, to='profiles.page')),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(null=True)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='profiles.page')),
                ('search', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='visits', to='community.search')),
            ],
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(fields=['member', 'visited_at'], name='profiles_pa_member__ab5070_idx'),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('member', 'key'), name='one_page_each'),
        ),
    ]
