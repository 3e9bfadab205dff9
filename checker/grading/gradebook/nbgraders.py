"""The gradebook through nbgrader's own interface, which also makes a new one."""

from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect, text
from traitlets.config import Config

from checker.grading.gradebook.book import TABLES
from checker.grading.gradebook.tables import RECORDS


def open_gradebook(config: Config) -> api.Gradebook:
    directory = CourseDirectory(config=config)
    engine = create_engine(directory.db_url)
    with engine.begin() as connection:
        # nbgrader stamps a new database by running `alembic`, which need not be on the PATH.
        if not inspect(connection).get_table_names():
            head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32))"))
            connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})
        RECORDS.create(connection, checkfirst=True)
        TABLES.create_all(connection)
    engine.dispose()
    return api.Gradebook(directory.db_url, directory.course_id)


def recorded_notebook(gradebook: api.Gradebook, name: str) -> api.Notebook | None:
    try:
        return gradebook.find_notebook(name, name)
    except api.MissingEntry:
        return None
