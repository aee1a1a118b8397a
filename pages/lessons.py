"""Six lessons, each one screen."""

from ui.lab_controls import choice
from ui.lab_turns import charts_first
from ui.lessons import LESSONS
from ui.shell import require_shell

require_shell()
charts_first()

lesson = choice("Lesson", list(LESSONS), "lesson", label_visibility="collapsed", width="stretch")
LESSONS[lesson]()
