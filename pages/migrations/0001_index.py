import django.db.models.deletion
from django.db import migrations, models

import pages.index.models

# SQLite drops a table's triggers when Django alters it, so a later change to Entry must make
# them again.
FTS5 = [
    """CREATE VIRTUAL TABLE pages_postings USING fts5(
        tokens, content=pages_entry, content_rowid=id, tokenize=ascii, detail=none, columnsize=0
    )""",
    """CREATE TRIGGER pages_entry_added AFTER INSERT ON pages_entry BEGIN
        INSERT INTO pages_postings (rowid, tokens) VALUES (new.id, new.tokens);
    END""",
    """CREATE TRIGGER pages_entry_deleted AFTER DELETE ON pages_entry BEGIN
        INSERT INTO pages_postings (pages_postings, rowid, tokens)
        VALUES ('delete', old.id, old.tokens);
    END""",
]
NO_FTS5 = [
    "DROP TRIGGER pages_entry_added",
    "DROP TRIGGER pages_entry_deleted",
    "DROP TABLE pages_postings",
]
GIN = [
    # The cost keeps the planner from ever splitting every document instead of using the index.
    """CREATE OR REPLACE FUNCTION pages_tokens(text) RETURNS text[]
        LANGUAGE plpgsql IMMUTABLE STRICT COST 100000
        AS 'BEGIN RETURN string_to_array($1, '' ''); END'""",
    # A search looks up hundreds of tokens, and each would scan the list of pending updates.
    """CREATE INDEX pages_postings ON pages_entry USING gin (pages_tokens(tokens))
        WITH (fastupdate = off)""",
]
NO_GIN = ["DROP INDEX pages_postings", "DROP FUNCTION pages_tokens"]


def run(**statements_by_vendor):
    def operation(apps, editor):
        for statement in statements_by_vendor[editor.connection.vendor]:
            editor.execute(statement)

    return operation


def id_field():
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Shelf",
            fields=[
                ("id", id_field()),
                ("name", models.CharField(max_length=40, unique=True)),
                ("salt", models.CharField(default=pages.index.models.new_salt, max_length=32)),
                ("size", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", id_field()),
                ("sketch", models.TextField()),
                ("tokens", models.TextField()),
                (
                    "shelf",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="pages.shelf",
                    ),
                ),
            ],
        ),
        migrations.RunPython(
            run(sqlite=FTS5, postgresql=GIN), run(sqlite=NO_FTS5, postgresql=NO_GIN)
        ),
    ]
