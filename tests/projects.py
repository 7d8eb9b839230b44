"""Sets a case apart from the other fixtures, which would otherwise count as its project."""

import shutil


def as_project(case, folder):
    folder.mkdir(exist_ok=True)
    (folder / "setup.cfg").touch()
    if case.is_dir():
        shutil.copytree(case, folder, dirs_exist_ok=True)
    else:
        shutil.copy(case, folder)
    return folder
