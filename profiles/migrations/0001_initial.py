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
            name='Interest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attention', models.FloatField(default=-1000000000.0)),
                ('rewards', models.FloatField(default=-1000000000.0)),
                ('is_resting', models.BooleanField(default=False)),
                ('kind', models.CharField(choices=[('short-term', 'short-term'), ('long-term', 'long-term'), ('recurring', 'recurring')], max_length=10)),
                ('wins', models.IntegerField(default=0)),
                ('wins_when_examined', models.IntegerField(default=0)),
                ('name', models.CharField(blank=True, max_length=80)),
                ('is_pinned', models.BooleanField(default=False)),
                ('is_muted', models.BooleanField(default=False)),
                ('is_curated', models.BooleanField(default=False)),
                ('is_indivisible', models.BooleanField(default=False)),
                ('title', models.CharField(blank=True, max_length=80)),
                ('words', models.JSONField(default=list)),
                ('centroid', models.BinaryField(default=b'')),
                ('head', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='staff', to='profiles.interest')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='interests', to=settings.AUTH_USER_MODEL)),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='profiles.interest')),
            ],
        ),
        migrations.CreateModel(
            name='Profile',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='profile', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('version', models.BigIntegerField(default=0)),
                ('clock', models.IntegerField(default=0)),
                ('unreviewed', models.IntegerField(default=0)),
                ('breaks_ties', models.BooleanField(default=True)),
                ('corpus', models.BinaryField(default=b'')),
            ],
        ),
        migrations.CreateModel(
            name='Scouting',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='scouting', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('goes_outside', models.BooleanField(default=False)),
                ('atom_digest', models.CharField(blank=True, db_index=True, max_length=64)),
                ('day', models.DateField(null=True)),
                ('trips_that_day', models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(null=True)),
                ('page', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='profiles.page')),
                ('search', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='visits', to='community.search')),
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
            name='Dismissal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=32)),
                ('terms', models.BinaryField()),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='dismissals', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Expiry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('days', models.PositiveSmallIntegerField()),
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='expiry', to=settings.AUTH_USER_MODEL)),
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
                ('reads_pages', models.BooleanField(default=False)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('failure', models.TextField(blank=True)),
                ('remarks', models.JSONField(default=list)),
                ('entries', models.PositiveIntegerField(null=True)),
                ('imported', models.PositiveIntegerField(default=0)),
                ('duplicates', models.PositiveIntegerField(default=0)),
                ('skipped', models.PositiveIntegerField(default=0)),
                ('imported_before', models.PositiveIntegerField(default=0)),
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
                ('position', models.PositiveIntegerField(null=True)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bookmarks', to='profiles.page')),
                ('source', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='bookmarks', to='profiles.import')),
            ],
        ),
        migrations.CreateModel(
            name='Roster',
            fields=[
                ('interest', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='roster', serialize=False, to='profiles.interest')),
                ('due_at', models.DateTimeField(db_index=True)),
                ('paid_at_attention', models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Find',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('title', models.CharField(max_length=200)),
                ('snippet', models.CharField(blank=True, max_length=300)),
                ('found_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_followed', models.BooleanField(default=False)),
                ('kind', models.CharField(choices=[('links', 'links'), ('engine', 'engine'), ('sites', 'sites'), ('rendezvous', 'rendezvous')], max_length=10)),
                ('source', models.CharField(blank=True, max_length=200)),
                ('is_from_peer', models.BooleanField(default=False)),
                ('words', models.JSONField(default=list)),
                ('trust', models.FloatField(default=1)),
                ('score', models.FloatField()),
                ('vector', models.BinaryField()),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='finds', to=settings.AUTH_USER_MODEL)),
                ('membership', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='community.membership')),
                ('origin', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='profiles.page')),
                ('interest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='finds', to='profiles.interest')),
            ],
        ),
        migrations.CreateModel(
            name='LogEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('act', models.CharField(choices=[('placed', 'placed'), ('born', 'born'), ('split', 'split'), ('specialised', 'specialised'), ('merged', 'merged'), ('retired', 'retired'), ('rehired', 'rehired'), ('died', 'died')], max_length=12)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('interest', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='log', to='profiles.interest')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='agent_log', to=settings.AUTH_USER_MODEL)),
                ('page', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='profiles.page')),
            ],
        ),
        migrations.CreateModel(
            name='Scout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('links', 'links'), ('engine', 'engine'), ('sites', 'sites'), ('rendezvous', 'rendezvous')], max_length=10)),
                ('out_until', models.DateTimeField(null=True)),
                ('fetches', models.IntegerField(default=0)),
                ('memory', models.JSONField(default=dict)),
                ('trips', models.IntegerField(default=0)),
                ('brought', models.IntegerField(default=0)),
                ('followed', models.IntegerField(default=0)),
                ('dismissed', models.IntegerField(default=0)),
                ('interest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scouts', to='profiles.interest')),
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
            name='View',
            fields=[
                ('visit', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='view', serialize=False, to='profiles.visit')),
                ('stage', models.SmallIntegerField(choices=[(0, 'Live'), (1, 'Past'), (2, 'Seen')])),
                ('clock', models.IntegerField(default=0)),
                ('queued_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name='visit',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='profiles.import'),
        ),
        migrations.CreateModel(
            name='Overlap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='overlaps', to='profiles.import')),
                ('visit', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='profiles.visit')),
            ],
        ),
        migrations.CreateModel(
            name='Placement',
            fields=[
                ('page', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='placement', serialize=False, to='profiles.page')),
                ('reason', models.CharField(choices=[('bid', 'bid'), ('birth', 'birth'), ('review', 'review'), ('member', 'member')], max_length=10)),
                ('first_view', models.IntegerField()),
                ('attention', models.FloatField()),
                ('is_outdated', models.BooleanField(default=False)),
                ('vector', models.BinaryField()),
                ('interest', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='placements', to='profiles.interest')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='placements', to=settings.AUTH_USER_MODEL)),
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
            model_name='dismissal',
            constraint=models.UniqueConstraint(fields=('member', 'key'), name='one_dismissal_each'),
        ),
        migrations.AddConstraint(
            model_name='import',
            constraint=models.UniqueConstraint(fields=('member', 'digest'), name='one_import_each'),
        ),
        migrations.AddConstraint(
            model_name='bookmark',
            constraint=models.UniqueConstraint(fields=('source', 'position'), name='one_bookmark_per_entry'),
        ),
        migrations.AddConstraint(
            model_name='find',
            constraint=models.UniqueConstraint(fields=('member', 'key'), name='one_find_each'),
        ),
        migrations.AddConstraint(
            model_name='scout',
            constraint=models.UniqueConstraint(fields=('interest', 'kind'), name='one_scout_each'),
        ),
        migrations.AddField(
            model_name='view',
            name='member',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='views', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['page', 'at'], name='profiles_vi_page_id_455a1f_idx'),
        ),
        migrations.AddConstraint(
            model_name='overlap',
            constraint=models.UniqueConstraint(fields=('source', 'visit'), name='one_overlap_each'),
        ),
        migrations.AddIndex(
            model_name='placement',
            index=models.Index(fields=['interest', '-attention'], name='profiles_pl_interes_bcdfb9_idx'),
        ),
        migrations.AddIndex(
            model_name='placement',
            index=models.Index(fields=['member', 'is_outdated'], name='profiles_pl_member__acea27_idx'),
        ),
        migrations.AddIndex(
            model_name='view',
            index=models.Index(fields=['member', 'stage', 'clock'], name='profiles_vi_member__6aabf5_idx'),
        ),
    ]
