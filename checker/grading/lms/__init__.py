"""One module an LMS: the names in its downloads, its class list, and what it takes back.

To add one, write a module here with a subclass of `Lms`. Nothing else names it.
"""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from checker.grading.lms.plain import Folders, LooseFiles
from checker.grading.lms.system import Lms

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

SYSTEMS = {system.name: system() for system in Lms.__subclasses__()}
FOLDERS, LOOSE_FILES = SYSTEMS[Folders.name], SYSTEMS[LooseFiles.name]


def system_of(sender: Mapping[str, str]) -> Lms:
    """Work that was put into submitted/ by hand has no sender."""
    return SYSTEMS.get(sender.get("system", ""), FOLDERS)
