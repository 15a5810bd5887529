import django.db.models.deletion
import django.utils.timezone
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
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file_name', models.CharField(max_length=200)),
                ('digest', models.CharField(max_length=64)),
                ('format', models.CharField(max_length=30)),
                ('state', models.CharField(choices=[('importing', 'Importing'), ('done', 'Done'), ('failed', 'Failed'), ('undoing', 'Undoing')], default='importing', max_length=10)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_repeat', models.BooleanField(default=False)),
                ('reads_pages', models.BooleanField(default=False)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('failure', models.TextField(blank=True)),
                ('remarks', models.JSONField(default=list)),
                ('entries', models.PositiveIntegerField(null=True)),
                ('imported', models.PositiveIntegerField(default=0)),
                ('duplicates', models.PositiveIntegerField(default=0)),
                ('skipped', models.PositiveIntegerField(default=0)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Bookmark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.CharField(blank=True, max_length=500)),
                ('tags', models.JSONField(default=list)),
                ('note', models.TextField(blank=True)),
                ('added_at', models.DateTimeField(null=True)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bookmarks', to='profiles.page')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bookmarks', to='profiles.import')),
            ],
        ),
        migrations.CreateModel(
            name='Skip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.CharField(max_length=200)),
                ('reason', models.CharField(max_length=200)),
                ('label', models.CharField(blank=True, max_length=200)),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='skips', to='profiles.import')),
            ],
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(null=True)),
                ('page', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='profiles.page')),
                ('search', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='visits', to='community.search')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='profiles.import')),
            ],
        ),
        migrations.CreateModel(
            name='Overlap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='overlaps', to='profiles.import')),
                ('visit', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='profiles.visit')),
            ],
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(fields=['member', 'visited_at'], name='profiles_pa_member__ab5070_idx'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('reading', 'waiting')), fields=['member', 'visited_at'], name='pages_to_read'),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('member', 'key'), name='one_page_each'),
        ),
        migrations.AddConstraint(
            model_name='import',
            constraint=models.UniqueConstraint(fields=('member', 'digest'), name='one_import_each'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['page', 'at'], name='profiles_vi_page_id_455a1f_idx'),
        ),
        migrations.AddConstraint(
            model_name='overlap',
            constraint=models.UniqueConstraint(fields=('source', 'visit'), name='one_overlap_each'),
        ),
    ]
