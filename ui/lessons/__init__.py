"""The lessons, in teaching order."""

from ui.lessons import algorithms, effective_size, garbage, overfitting, rows_needed, three_points

LESSONS = {
    "1 Three points": three_points.show,
    "2 Overfitting": overfitting.show,
    "3 Three algorithms": algorithms.show,
    "4 Garbage terms": garbage.show,
    "5 Enough rows": rows_needed.show,
    "6 Effective size": effective_size.show,
}
