"""The few published numbers that the lessons use, with their sources."""

import numpy as np

from efviz.numerics.arrays import frozen

# Alex Smola, "Kernel Methods", Lecture 1, Machine Learning Summer School, Taiwan 2006.
SLIDE_COUNTS = (3, 6, 2, 1, 4, 4)
SLIDE_TABLE = {
    0: (0.15, 0.30, 0.10, 0.05, 0.20, 0.20),
    6: (0.25, 0.27, 0.12, 0.08, 0.19, 0.19),
    100: (0.16, 0.19, 0.16, 0.15, 0.17, 0.17),
}
"""The estimates for each prior strength m₀, as printed. One entry is a slip."""
SLIDE_EDGES = ((0, 1), (1, 2), (2, 3), (2, 4), (3, 4))

# Mardia, Kent and Bibby, "Multivariate Analysis" (1979): 88 students' marks in five exams.
EXAM_SUBJECTS = ("mechanics", "vectors", "algebra", "analysis", "statistics")
EXAM_CORRELATIONS = frozen(
    np.array(
        [
            [1.000, 0.553, 0.547, 0.409, 0.389],
            [0.553, 1.000, 0.610, 0.485, 0.436],
            [0.547, 0.610, 1.000, 0.711, 0.665],
            [0.409, 0.485, 0.711, 1.000, 0.607],
            [0.389, 0.436, 0.665, 0.607, 1.000],
        ]
    )
)
EXAM_DEVIATIONS = frozen(np.array([17.39, 13.07, 10.56, 14.76, 17.16]))
"""Standard deviations in marks, with divisor m."""
EXAM_BUTTERFLY = ((0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4))
"""The textbook graph: two triangles that meet in algebra."""

# Rutherford and Geiger, "The probability variations in the distribution of α particles" (1910).
SCINTILLATION_COUNTS = (57, 203, 383, 525, 532, 408, 273, 139, 45, 27, 10, 4, 0, 1, 1)
"""How many intervals of 7.5 seconds held 0, 1, …, 14 flashes from a polonium source."""
