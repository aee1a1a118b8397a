"""MCMC diagnostics from arviz-stats, guarded against the input on which it fails in silence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..phrases import counted
from ..progress import Progress, silent
from .evidence import ChainEvidence, ParameterDiagnostics
from .result import Caution, EffectiveSize, finite, size_text
from .series import arviz, ceiling

# Both thresholds are from Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
RHAT_LIMIT = 1.01
ESS_PER_CHAIN = 100

_RHAT_FAILED = 1.05  # above this the headline itself says so
_FEWEST_DRAWS = 20  # per chain; on fewer the estimate is mostly its cap
_STUCK_RANGE = 1e-6  # of the widest chain's range
_DRAWS_PER_REPORT = 100_000
_CONSTANT = "it never changes"


@dataclass(frozen=True, eq=False)
class Draws:
    names: tuple[str, ...]
    labels: tuple[str, ...]  # of the chains
    values: Floats  # (parameter, chain, draw)
    notes: tuple[str, ...] = ()


def diagnose(name: str, draws: Floats, labels: Sequence[str]) -> ParameterDiagnostics:
    """Every diagnostic of one parameter, from its (chain, draw) array."""
    if not np.isfinite(draws).all():
        return ParameterDiagnostics(name, problem="some of its draws are missing or infinite")
    mean = float(draws.mean())
    if draws.min() == draws.max():
        return ParameterDiagnostics(name, float(draws[0, 0]), 0.0, problem=_CONSTANT)
    # arviz takes any range under 1e-15 for a constant. A power of two rescales without rounding,
    # which would reorder the near ties that R-hat's folding creates.
    scale = 2.0 ** math.frexp(np.ptp(draws))[1]
    scaled = draws / scale
    sd = float(scaled.std(ddof=1) * scale)
    basics = ParameterDiagnostics(name, mean, sd, sd / math.sqrt(draws.size))
    if draws.shape[1] < _FEWEST_DRAWS:
        return replace(basics, problem=f"chains of under {_FEWEST_DRAWS} draws are too short")
    if len(draws) > 1:
        with np.errstate(divide="ignore", invalid="ignore"):
            basics = replace(basics, rhat=finite(float(arviz().rhat(scaled))))
    ranges = np.ptp(scaled, axis=1)
    if stuck := [labels[int(i)] for i in np.flatnonzero(ranges <= _STUCK_RANGE * ranges.max())]:
        chains = f"chain {stuck[0]} is" if len(stuck) == 1 else f"chains {_listed(stuck)} are"
        return replace(basics, problem=f"{chains} stuck at one value")

    def quantile_ess(share: float) -> float | None:
        if np.quantile(scaled, share) == scaled.max():  # arviz would give a constant full marks
            return None
        return finite(float(arviz().ess(scaled, method="quantile", prob=share)))

    ess_mean = float(arviz().ess(scaled, method="mean"))
    q05, q50, q95 = map(quantile_ess, (0.05, 0.5, 0.95))
    return replace(
        basics,
        mcse=sd / math.sqrt(ess_mean),
        ess_mean=ess_mean,
        ess_bulk=float(arviz().ess(scaled, method="bulk")),
        ess_tail=min(q05, q95) if q05 and q95 else None,
        ess_q05=q05,
        ess_q50=q50,
        ess_q95=q95,
    )


def chain_size(draws: Draws, progress: Progress = silent) -> EffectiveSize:
    """Diagnose every parameter, and quote the one that is sampled worst."""
    parameters: list[ParameterDiagnostics] = []
    for name, values in zip(draws.names, draws.values, strict=True):
        if len(parameters) % max(1, _DRAWS_PER_REPORT // values.size) == 0:
            progress("Checking the parameters", len(parameters) / len(draws.names))
        parameters.append(diagnose(name, values, draws.labels))
    # A parameter that is fixed by the model is no fault of the sampler.
    sampled = [p for p in parameters if p.problem != _CONSTANT] or parameters
    worst = min(sampled, key=lambda parameter: parameter.ess_mean or 0.0)
    evidence = ChainEvidence(draws.labels, draws.values, tuple(parameters), draws.notes)
    return _quoting(worst, parameters, evidence)


def focus_on(result: EffectiveSize, name: str) -> EffectiveSize:
    """The same chains, speaking of this parameter instead of the worst."""
    if isinstance(result.evidence, ChainEvidence):
        for parameter in result.evidence.parameters:
            if parameter.name == name:
                return _quoting(parameter, [parameter], result.evidence)
    raise InputError(f'There is no parameter "{name}".')


def _quoting(
    quoted: ParameterDiagnostics, judged: list[ParameterDiagnostics], evidence: ChainEvidence
) -> EffectiveSize:
    _, chains, length = evidence.draws.shape
    caution, notes = _judge(judged, quoted, chains, length)
    return EffectiveSize(
        n=chains * length,
        ess=quoted.ess_mean,
        structure="chains",
        method=f"Geyer's estimate on {counted(chains, 'chain')}, each split in two",
        estimates={
            "mean": quoted.ess_mean,
            "bulk": quoted.ess_bulk,
            "tail": quoted.ess_tail,
            "rhat": quoted.rhat,
        },
        notes=(*notes, *evidence.notes),
        caution=caution,
        column=quoted.name,
        mean=quoted.mean,
        naive_se=quoted.naive_se,
        standard_error=quoted.mcse,
        evidence=evidence,
    )


def _judge(
    parameters: list[ParameterDiagnostics], worst: ParameterDiagnostics, chains: int, length: int
) -> tuple[Caution | None, list[str]]:
    caution: Caution | None = None
    notes = []
    for problem in dict.fromkeys(p.problem for p in [worst, *parameters] if p.problem):
        affected = [p for p in parameters if p.problem == problem]
        notes.append(f"There is no effective size for {_names(affected)}: {problem}.")
    if worst.ess_mean and len(parameters) > 1:
        notes.append(f"{_names([worst])} is the worst sampled of {len(parameters):,} parameters.")
    if worst.name == "lp__":
        notes.append(
            '"lp__" is Stan\'s log posterior density, a summary of all the parameters at once. '
            "It often mixes more slowly than any one of them."
        )

    total = chains * length
    if worst.ess_mean and worst.ess_mean > total:
        notes.append("Draws that swing from side to side are worth more than independent ones.")
    cap = ceiling(2 * chains * (length // 2))
    if capped := [p for p in parameters if p.ess_mean and math.isclose(p.ess_mean, cap)]:
        caution = "capped" if worst in capped else None
        notes.append(
            f"For {_names(capped)} the estimate is capped at n·log10(n), {size_text(cap)}."
        )
    if unmixed := [p for p in parameters if p.rhat and p.rhat > RHAT_LIMIT]:
        highest = max(p.rhat or 0.0 for p in unmixed)
        caution = "not converged" if highest > _RHAT_FAILED else caution
        notes.append(
            f"R-hat is above {RHAT_LIMIT} for {_names(unmixed)} (up to {highest:.3f}): the chains "
            "do not yet agree. Run them longer, or look for a fault in the model."
        )
    enough = ESS_PER_CHAIN * chains
    if few := [p for p in parameters if min(p.ess_bulk or enough, p.ess_tail or enough) < enough]:
        notes.append(
            f"The bulk or tail effective size is under {enough:,} ({ESS_PER_CHAIN} per chain) for "
            f"{_names(few)}, too few to rely on."
        )
    if chains == 1:
        notes.append("R-hat needs at least two chains.")
    return caution, notes


def _names(parameters: Sequence[ParameterDiagnostics]) -> str:
    return _listed([f'"{parameter.name}"' for parameter in parameters])


def _listed(items: Sequence[str]) -> str:
    if len(items) > 4:
        return f"{', '.join(items[:3])} and {len(items) - 3:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
