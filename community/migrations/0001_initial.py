import community.models.engines
import community.models.members
import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Community',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('slug', models.SlugField(allow_unicode=True, unique=True)),
            ],
            options={
                'verbose_name_plural': 'communities',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='EngineSchedule',
            fields=[
                ('engine_id', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('spare_from', models.DateTimeField(default=django.utils.timezone.now)),
                ('next_alert_from', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('title', models.CharField(max_length=200)),
                ('snippet', models.CharField(blank=True, max_length=300)),
                ('is_removed', models.BooleanField(default=False)),
                ('is_gone', models.BooleanField(default=False)),
                ('checked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='links', to='community.community')),
            ],
        ),
        migrations.CreateModel(
            name='SealedServer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name='Site',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('max_pages', models.PositiveIntegerField()),
                ('headers', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('reading', 'Reading'), ('resting', 'Resting'), ('removed', 'Removed')], default='queued', max_length=10)),
                ('stale_before', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('problem', models.CharField(blank=True, max_length=200)),
                ('setbacks', models.PositiveSmallIntegerField(default=0)),
                ('page_count', models.PositiveIntegerField(default=0)),
                ('lead_count', models.PositiveIntegerField(default=0)),
                ('ungrouped', models.PositiveIntegerField(default=0)),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sites', to='community.community')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('private_words', models.JSONField(default=list, editable=False)),
                ('private_sites', models.JSONField(default=list, editable=False)),
                ('may_have_notices', models.BooleanField(default=False, editable=False)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stamp', models.UUIDField(default=uuid.uuid4)),
                ('links', models.JSONField(default=list)),
                ('evidence', models.JSONField(default=list)),
                ('searches', models.JSONField(default=list)),
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='community.community')),
            ],
        ),
        migrations.CreateModel(
            name='AddedEngine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text='Members see it if it fails.', max_length=60, unique=True)),
                ('kind', models.CharField(choices=community.models.engines.kind_choices, max_length=30)),
                ('url', models.CharField(blank=True, help_text='Of your SearXNG, forum or wiki. MediaWiki without one searches Wikipedia.', max_length=500, verbose_name='address')),
                ('username', models.CharField(blank=True, help_text='For a Discourse key. Members will find all that this user may read.', max_length=100, verbose_name='user name')),
                ('key', models.CharField(blank=True, max_length=500)),
                ('is_for_everyone', models.BooleanField(default=False, verbose_name='for every community')),
                ('is_standby', models.BooleanField(default=False, help_text='Asked only when the other engines fail.', verbose_name='standby')),
                ('communities', models.ManyToManyField(blank=True, related_name='engines', to='community.community')),
            ],
            options={
                'verbose_name': 'engine',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Guest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text='To remind you whose it is.', max_length=60)),
                ('may_consult_sites', models.BooleanField(default=False, help_text="It gets addresses, titles and opening text from the community's sites, even those on your private network, but never from a site that Kith reads with a token.")),
                ('may_visit_rendezvous', models.BooleanField(default=False, help_text='It gets links that members contribute and their scouts have traded, with no names, notes, searches or times.', verbose_name='may see traded links')),
                ('digest', models.CharField(db_index=True, editable=False, max_length=64)),
                ('community', models.ForeignKey(help_text='The one that it may visit.', on_delete=django.db.models.deletion.CASCADE, related_name='guests', to='community.community')),
            ],
            options={
                'verbose_name': 'visiting server',
            },
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=community.models.members.new_invitation_token, editable=False, max_length=40, unique=True)),
                ('expires_at', models.DateTimeField(default=community.models.members.new_invitation_expiry)),
                ('uses_left', models.PositiveIntegerField(blank=True, help_text='Leave empty to let any number of people join.', null=True)),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='community.community')),
            ],
        ),
        migrations.CreateModel(
            name='Meaning',
            fields=[
                ('link', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='meaning', serialize=False, to='community.link')),
                ('model', models.TextField()),
                ('centre', models.BinaryField()),
                ('digests', models.JSONField()),
                ('vectors', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='community.community')),
                ('link', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='lesson', to='community.link')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sharing', models.CharField(blank=True, choices=[('named', 'With my name'), ('anonymous', 'Without my name'), ('none', 'Not at all')], max_length=10)),
                ('is_moderator', models.BooleanField(default=False, verbose_name='moderator')),
                ('expertise', models.JSONField(default=list, editable=False)),
                ('declined_expertise', models.JSONField(default=list, editable=False)),
                ('joined_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('chosen_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='community.community')),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=300)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notices', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-at'],
            },
        ),
        migrations.CreateModel(
            name='Peer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(help_text='Members see it beside what was found there.', max_length=60)),
                ('url', models.CharField(help_text='Such as https://kith.example.org', max_length=500, verbose_name='address')),
                ('token', models.CharField(max_length=200)),
                ('asked_at', models.DateTimeField(editable=False, null=True, verbose_name='last asked')),
                ('problem', models.CharField(blank=True, editable=False, max_length=200)),
                ('community', models.ForeignKey(help_text='Whose scouts may go there.', on_delete=django.db.models.deletion.CASCADE, related_name='peers', to='community.community')),
            ],
            options={
                'verbose_name': 'server to visit',
                'verbose_name_plural': 'servers to visit',
            },
        ),
        migrations.CreateModel(
            name='Pin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.CharField(max_length=100)),
                ('link', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pins', to='community.link')),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=500)),
                ('asked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('url', models.CharField(blank=True, max_length=4000)),
                ('title', models.CharField(blank=True, max_length=200)),
                ('note', models.CharField(blank=True, max_length=300)),
                ('answered_at', models.DateTimeField(null=True)),
                ('is_read', models.BooleanField(default=False)),
                ('asker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions_asked', to='community.membership')),
                ('colleague', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions_received', to='community.membership')),
            ],
            options={
                'ordering': ['-asked_at'],
            },
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.CharField(max_length=500)),
                ('opens', models.PositiveIntegerField()),
                ('members', models.PositiveIntegerField()),
                ('spelling', models.CharField(blank=True, max_length=500)),
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='community.community')),
                ('link', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='community.link')),
                ('membership', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='community.membership')),
            ],
        ),
        migrations.CreateModel(
            name='Search',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=500)),
                ('day', models.DateField()),
                ('at', models.DateTimeField()),
                ('is_shared', models.BooleanField()),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='searches', to=settings.AUTH_USER_MODEL)),
                ('membership', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='searches', to='community.membership')),
            ],
        ),
        migrations.CreateModel(
            name='Recommendation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('providers', models.JSONField(default=list)),
                ('is_opened', models.BooleanField(default=False)),
                ('is_useful', models.BooleanField(null=True)),
                ('link', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recommendations', to='community.link')),
                ('search', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recommendations', to='community.search')),
            ],
        ),
        migrations.CreateModel(
            name='Open',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_named', models.BooleanField()),
                ('is_share', models.BooleanField(default=False)),
                ('note', models.CharField(blank=True, max_length=300)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('link', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='opens', to='community.link')),
                ('membership', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='opens', to='community.membership')),
                ('search', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='opens', to='community.search')),
            ],
        ),
        migrations.CreateModel(
            name='Vocabulary',
            fields=[
                ('site', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='community.site')),
                ('corpus', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Lead',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('is_sitemap', models.BooleanField(default=False)),
                ('depth', models.PositiveSmallIntegerField()),
                ('is_waiting', models.BooleanField(default=True)),
                ('problem', models.CharField(blank=True, max_length=200)),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leads', to='community.site')),
            ],
        ),
        migrations.CreateModel(
            name='Expert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=200)),
                ('size', models.PositiveIntegerField()),
                ('centroid', models.BinaryField()),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='experts', to='community.site')),
            ],
        ),
        migrations.CreateModel(
            name='SitePage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=4000)),
                ('key', models.CharField(max_length=32)),
                ('title', models.CharField(max_length=200)),
                ('depth', models.PositiveSmallIntegerField()),
                ('read_at', models.DateTimeField()),
                ('fingerprint', models.CharField(max_length=32)),
                ('vector', models.BinaryField()),
                ('text', models.TextField()),
                ('expert', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='pages', to='community.expert')),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='community.site')),
            ],
        ),
        migrations.CreateModel(
            name='Trade',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('host', models.BigIntegerField()),
                ('is_read', models.BooleanField(default=False)),
                ('is_placed', models.BooleanField(default=False)),
                ('vector', models.BinaryField()),
                ('text', models.TextField()),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trades', to='community.community')),
                ('link', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='trade', to='community.link')),
                ('warrant', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trades', to='community.open')),
            ],
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('username'), name='one_member_per_name', violation_error_message='Someone has that name already.'),
        ),
        migrations.AddIndex(
            model_name='change',
            index=models.Index(fields=['community', 'id'], name='community_c_communi_048426_idx'),
        ),
        migrations.AddConstraint(
            model_name='link',
            constraint=models.UniqueConstraint(fields=('community', 'key'), name='one_link_each'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('member', 'community'), name='one_membership_each'),
        ),
        migrations.AddConstraint(
            model_name='pin',
            constraint=models.UniqueConstraint(fields=('link', 'words'), name='one_pin_each'),
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(fields=['community', 'words', 'membership', 'link', 'opens', 'members'], name='community_r_communi_8e30b8_idx'),
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(condition=models.Q(('spelling', ''), _negated=True), fields=['community', '-members', '-opens'], name='strongest_rules'),
        ),
        migrations.AddIndex(
            model_name='search',
            index=models.Index(fields=['member', 'at'], name='community_s_member__151c2e_idx'),
        ),
        migrations.AddIndex(
            model_name='search',
            index=models.Index(models.F('member'), django.db.models.functions.text.Upper('text'), name='searches_by_wording'),
        ),
        migrations.AddConstraint(
            model_name='search',
            constraint=models.UniqueConstraint(fields=('membership', 'day', 'text'), name='one_search_per_query_and_day'),
        ),
        migrations.AddConstraint(
            model_name='recommendation',
            constraint=models.UniqueConstraint(fields=('search', 'link'), name='one_recommendation_each'),
        ),
        migrations.AddIndex(
            model_name='open',
            index=models.Index(fields=['at'], name='community_o_at_3eadbc_idx'),
        ),
        migrations.AddIndex(
            model_name='open',
            index=models.Index(fields=['membership', 'link'], name='community_o_members_768b9d_idx'),
        ),
        migrations.AddConstraint(
            model_name='open',
            constraint=models.UniqueConstraint(fields=('search', 'link'), name='one_open_per_search'),
        ),
        migrations.AddConstraint(
            model_name='open',
            constraint=models.UniqueConstraint(condition=models.Q(('search', None)), fields=('membership', 'link'), name='one_share_per_member'),
        ),
        migrations.AddConstraint(
            model_name='site',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'removed'), _negated=True), fields=('community', 'key'), name='one_site_each'),
        ),
        migrations.AddIndex(
            model_name='lead',
            index=models.Index(condition=models.Q(('is_waiting', True)), fields=['site', 'depth', 'id'], name='waiting_leads'),
        ),
        migrations.AddConstraint(
            model_name='lead',
            constraint=models.UniqueConstraint(fields=('site', 'key'), name='one_lead_each'),
        ),
        migrations.AddIndex(
            model_name='sitepage',
            index=models.Index(fields=['site', 'fingerprint'], name='community_s_site_id_c9484d_idx'),
        ),
        migrations.AddConstraint(
            model_name='sitepage',
            constraint=models.UniqueConstraint(fields=('site', 'key'), name='one_site_page_each'),
        ),
    ]
