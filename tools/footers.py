"""Rewrite the links at the end of each lesson, or of those that are named.

python -m tools.footers [04-dice ...]
"""

import sys

import nbformat

from efviz.course import footer, lessons_in, shipped_folder

if __name__ == "__main__":
    lessons = lessons_in(shipped_folder())
    for lesson in lessons:
        if lesson.path.stem in sys.argv[1:] or not sys.argv[1:]:
            notebook = nbformat.read(lesson.path, 4)
            body = notebook.cells[-1].source.rsplit("\n\n---\n", 1)[0]
            notebook.cells[-1].source = f"{body}\n\n---\n\n{footer(lesson, lessons)}"
            nbformat.write(notebook, lesson.path)
