import asyncio
import shutil
import threading

import pytest

from checker.desk.server import listen, opened
from checker.grading.course import Course
from checker.grading.pipeline import grade
from tests.desks import NAME, Client, course_and_download


@pytest.fixture(scope="package")
def graded(tmp_path_factory):
    course, download, worksheet = course_and_download(tmp_path_factory.mktemp("desk"))
    grade(course, NAME, download, worksheet=worksheet)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course.open(shutil.copytree(graded.root, tmp_path / "course"))


@pytest.fixture
def jobs():
    """The runs that the desk asked for. The browser's test lets it start them."""
    return []


@pytest.fixture
def client(course, jobs):
    loop = asyncio.new_event_loop()

    async def start():
        return listen(desk)

    with opened(course) as desk:
        desk.jobs.add = jobs.append
        server, address = loop.run_until_complete(start())
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield Client(address)
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.stop()
            loop.run_until_complete(server.close_all_connections())
            loop.close()
