"""The coefficients that are reported. A logistic model sheds its weak prior where it can."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..sample.design import Design


@dataclass(frozen=True, eq=False)
class FinalFit:
    coefficients: Floats  # of every column of the design
    separated: bool = False  # the likelihood has no maximum, so the weak prior stays

    @classmethod
    def of(cls, design: Design, used: Ints, start: Floats | None = None) -> Self:
        """The maximum of the likelihood on these columns, for a family that needs a solver."""
        solver = design.family.solver(design.columns, used)
        assert solver is not None
        if start is not None:
            solver.start_from(start[used])
        solver.fit(solver.prior)
        finite, coefficients = solver.unpenalised(), np.zeros(design.x.shape[1])
        coefficients[used] = solver.slopes
        return cls(coefficients, not finite)


@dataclass(frozen=True, eq=False)
class LogOddsError:
    """The standard error of any row's predicted log odds, taking the model's terms as given."""

    centre: Floats
    root: Floats  # of the coefficients' covariance, in the file's units, the intercept first

    @classmethod
    def of(
        cls, design: Design, used: Ints, coefficients: Floats, penalty: float, effective_rows: float
    ) -> Self:
        solver = design.family.solver(design.columns, used)
        assert solver is not None
        variances = np.einsum("ij,ij->j", design.x, design.x)[used] / design.rows
        precision = solver.prior + penalty * variances * (used >= design.layout.forced_columns)
        working = design.family.working(coefficients, design.columns)[:, used]
        root = np.linalg.inv(
            np.linalg.cholesky(working.T @ working + np.diag(precision), upper=True)
        )
        root *= (design.rows / effective_rows) ** 0.5 / design.scale[used, None]
        return cls(design.centre[used], np.asarray(root, float))

    def at(self, x: Floats) -> Floats:
        """For rows of the model's columns."""
        centred = np.column_stack([np.zeros(len(x)), x]) - self.centre
        return np.asarray(np.linalg.norm(centred @ self.root, axis=1), float)
