"""Opening a saved check, or the JSON of one, and running it again."""

import json
import math
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from .check import Stages
from .errors import InputError
from .limits import MAX_UNPACKED_BYTES
from .models.model import Model
from .options import Role
from .phrases import counted, named
from .progress import Progress, silent
from .report.earlier import Earlier
from .report.export import archive, values
from .report.export.references import references
from .report.report import Destination, Report
from .rows.question import OtherQuestion
from .sample.columns import describe_columns
from .sample.missing_codes import find_codes
from .sample.sample import Sample
from .settings import OPTIONS, Settings, settings_of_form
from .sufficiency.assess import Assessment, Verdict
from .tables.origin import Origin, declared_weight, origin
from .validation.curves import Curves

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BRIEF = ("version", "settings", "rows", "expected_error", "headline", "notes", "order")


@dataclass(frozen=True, eq=False)
class Saved:
    """What the file holds."""

    record: dict[str, Any]  # as `archive.record_of` makes it; from a JSON, only its "result"
    table: pd.DataFrame | None

    @property
    def result(self) -> dict[str, Any]:
        result: dict[str, Any] = self.record["result"]
        return result

    @cached_property
    def origin(self) -> Origin | None:
        kept = self.record.get("origin") or self.result["source"]
        notes = tuple(kept.get("notes", ())) if kept else ()
        return Origin(kept["name"], kept["sha256"] or "", kept["options"], notes) if kept else None

    @cached_property
    def earlier(self) -> Earlier:
        result, error = self.result, self.result["expected_error"]["estimate"]
        lines = [result["headline"], "", *(f"- {note}" for note in result["notes"])]
        return Earlier(
            version=str(result["version"]),
            settings=self.settings(pd.DataFrame() if self.table is None else self.table),
            rows=int(result["rows"]["used"]),
            error=None if error is None else float(error),
            headline=str(result["headline"]),
            summary=str(self.record.get("summary") or "\n".join(lines).strip()),
            learning=tuple((float(n), float(e)) for n, e in self.record.get("learning", ())),
        )

    def settings(self, frame: pd.DataFrame) -> Settings:
        """Those that mean today, for this table, what the saved ones meant."""
        saved = self.result["settings"]
        if unknown := sorted(saved.keys() - OPTIONS.keys()):
            raise InputError(
                f"The check was saved by a newer SampleCheck ({self.result['version']}), with a "
                f"setting that this one lacks: {named(unknown)}. Upgrade it."
            )
        is_old = "procedure" not in saved
        return Settings.of(**saved | (_as_first_released(self.result, frame) if is_old else {}))

    def in_brief(self) -> dict[str, Any]:
        """The part of the record that `earlier` is made from."""
        result = {key: self.result[key] for key in _BRIEF}
        return self.record | {"result": result, "methods": None, "origin": None}

    def is_of(self, frame: pd.DataFrame) -> bool:
        """Whether this can be the table that was checked."""
        then, now = self.origin, origin(frame)
        same_file = bool(then and now and then.sha256 and then.sha256 == now.sha256)
        has_response = self.result["settings"]["response"] in map(str, frame.columns)
        return has_response and (same_file or len(frame) == self.result["rows"]["read"])


class SavedReport(Report):
    """Its figures, words and equation are the saved ones.

    Charts and tables need more than a file holds, so they come from the check run again. Where that
    gives another result, they say so.
    """

    def __init__(self, saved: Saved, progress: Progress = silent) -> None:
        self.saved, self._progress = saved, progress

    def run_again(self, frame: pd.DataFrame | None = None, **changes: Any) -> Report:
        """By this version, on the saved table or on another, with any changes to the settings."""
        frame = self.table if frame is None else frame
        settings = Settings.of(**vars(self.saved.settings(frame)) | changes)
        report = Stages(frame, settings, self._progress).report
        if frame is self.saved.table:
            report = replace(report, origin=self.saved.origin)
        return report.beside(self.saved.earlier)

    @cached_property
    def _again(self) -> Report:
        return self.run_again()

    @property
    def table(self) -> pd.DataFrame:
        if self.saved.table is None:
            raise InputError("A JSON file holds no table. Open it with load(path, frame).")
        return self.saved.table

    @property
    def sample(self) -> Sample:
        return self._again.sample

    @property
    def curves(self) -> Curves:
        return self._again.curves

    @property
    def assessment(self) -> Assessment:
        return self._again.assessment

    @property
    def origin(self) -> Origin | None:
        return self.saved.origin

    @property
    def other_question(self) -> OtherQuestion | None:
        return self._again.other_question

    @property
    def references(self) -> list[tuple[str, str]]:
        return references(self._again, self.saved.earlier.version)

    @property
    def verdict(self) -> Verdict | None:
        verdict: Verdict | None = self.saved.result["verdict"]
        return verdict

    @property
    def k1(self) -> int:
        return int(self.saved.result["k1"])

    @cached_property
    def model(self) -> Model:
        saved, now, sample = self.saved.result["model"], self._again.model, self.sample
        intercept, coefficients = saved["intercept"], saved["coefficients"]
        same = coefficients.keys() == now.coefficients.keys()
        if same and all(math.isclose(now.coefficients[n], v) for n, v in coefficients.items()):
            return now
        if lacking := [name for name in coefficients if name not in sample.labels]:
            raise InputError(
                f"The saved model uses {named(lacking)}, which this table and version no longer "
                "give. Run the check again, and save that."
            )
        terms = [term for term in sample.terms if coefficients.keys() & term.labels]
        encoder = sample.encoder(tuple(terms))
        return replace(now, encoder=encoder, intercept=intercept, coefficients=coefficients)

    @property
    def equation(self) -> str:
        return str(self.saved.record.get("equation") or super().equation)

    @property
    def notes(self) -> list[str]:
        return list(self.saved.result["notes"])

    @property
    def methods(self) -> str:
        return str(self.saved.record.get("methods") or self._again.methods)

    @property
    def figures(self) -> "dict[str, Figure]":
        return self._again.figures

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return self._again.tables

    def __repr__(self) -> str:
        return self.saved.earlier.summary

    def _repr_html_(self) -> str:
        return self._again._repr_html_()

    def to_html(self, path: Destination = None) -> str:
        return self._again.to_html(path)

    def to_xlsx(self, path: Destination = None) -> bytes:
        return self._again.to_xlsx(path)

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self.saved.result)

    def _record(self) -> dict[str, Any]:
        return {"format": archive.FORMAT} | self.saved.record


def load(
    path: str | PathLike[str], frame: pd.DataFrame | None = None, *, progress: Progress = silent
) -> SavedReport:
    """A check as `report.save` or `report.to_json` wrote it. A JSON needs its table, `frame`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_UNPACKED_BYTES)
    except OSError as error:
        raise InputError(f'The file "{path}" cannot be opened: {error.strerror}.') from error
    name = Path(path).name
    if (saved := read_saved(data, name)) is None:
        raise InputError(f'"{name}" is neither a saved check nor the JSON of a report.')
    if frame is not None:
        if not (isinstance(frame, pd.DataFrame) and saved.is_of(frame)):
            raise InputError(
                f'That is not the table of "{name}", which had '
                f"{counted(saved.result['rows']['read'], 'row')} and the response "
                f'"{saved.result["settings"]["response"]}". To check another table in the same '
                "way, use load(path).run_again(frame)."
            )
        saved = replace(saved, table=frame.copy(deep=False))
    return SavedReport(saved, progress)


def read_saved(data: bytes, name: str) -> Saved | None:
    """None if the file is something else, such as a table."""
    is_json = data[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and b'"format"' in data[:64]
    if not (is_json or archive.is_archive(data) or name.endswith(archive.SUFFIX)):
        return None
    try:
        saved = (
            Saved({"result": json.loads(data)}, None)
            if is_json
            else Saved(*archive.unpacked(data, name))
        )
        archive.require_format(saved.result["format"], values.FORMAT, name)
        _ = saved.earlier, saved.origin, saved.is_of(pd.DataFrame()), saved.result["model"]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise archive.damaged(name) from error
    return saved


def _as_first_released(result: dict[str, Any], frame: pd.DataFrame) -> dict[str, Any]:
    """The settings for what releases up to 0.2.0 did without being asked."""
    saved = Settings.of(**result["settings"])
    codes = find_codes(frame, saved.missing_codes)
    implied = {
        "procedure": "forward",
        "family": "linear",
        "gaps": "drop",
        "real_values": [code.pair for code in codes if code.standing != "typed"],
        "unweighted": not saved.weights and declared_weight(frame) is not None,
    }
    if saved.group and saved.group not in {*saved.forced, *result["order"], saved.focus_term}:
        implied["predict_for"] = "new_groups"  # also beside a time column
    if result["rows"]["structure"] == "independent":  # today's search might find more
        implied["independent"] = True
    # A column that was a candidate, such as a survey's weight, may be none by default today.
    columns, used = describe_columns(frame), {*result["order"], *saved.factors, *saved.numeric}
    if saved.predictors is None and any(c.left_out and c.name in used for c in columns.values()):
        taken = {saved.response, *(getattr(saved, role) for role in settings_of_form(Role))}
        free = [column for name, column in columns.items() if name not in taken]
        implied["predictors"] = [c.name for c in free if c.name in used or not c.left_out]
    return implied
