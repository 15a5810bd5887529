import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('community', '0001_initial'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='open',
            name='community_o_members_768b9d_idx',
        ),
        migrations.RemoveIndex(
            model_name='search',
            name='community_s_member__151c2e_idx',
        ),
        migrations.RemoveIndex(
            model_name='search',
            name='searches_by_wording',
        ),
        migrations.RemoveField(
            model_name='member',
            name='may_have_notices',
        ),
        migrations.AddIndex(
            model_name='link',
            index=models.Index(condition=models.Q(('is_removed', True)), fields=['community'], name='removed_links'),
        ),
        migrations.AddIndex(
            model_name='open',
            index=models.Index(fields=['membership', 'link', 'at'], name='community_o_members_479a78_idx'),
        ),
        migrations.AddIndex(
            model_name='open',
            index=models.Index(fields=['membership', 'at'], name='community_o_members_5ee53a_idx'),
        ),
        migrations.AddIndex(
            model_name='search',
            index=models.Index(fields=['member', 'at', 'text'], name='community_s_member__730cde_idx'),
        ),
        migrations.AddIndex(
            model_name='search',
            index=models.Index(models.F('member'), django.db.models.functions.text.Upper('text'), models.F('text'), name='searches_by_wording'),
        ),
    ]
