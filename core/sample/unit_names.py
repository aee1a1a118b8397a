"""What a column's name says about the things that its rows are grouped in."""

from typing import Literal

from .columns import name_words

Meaning = Literal["sampled", "place", "category"]

# A study samples these, and means its findings for others like them.
_SAMPLED = """
    animal batch bird center centre chick child classroom clinic cluster company couple cow customer
    doctor dog family farm firm herd hospital household individual lab laboratory lake litter mouse
    participant patient person pig plot pupil rat respondent school site station store student
    subject teacher tree user village ward worker
""".split()  # noqa: SIM905
# A table often holds all of these that there are.
_PLACES = """
    borough city country county district municipality nation neighborhood neighbourhood province
    postcode region state suburb town zip zipcode
""".split()  # noqa: SIM905
# These may be sampled, or may be the levels of an ordinary factor.
_EITHER = "block class field group plant team".split()  # noqa: SIM905
# Set by the study, or had by anyone: however alike their rows, the levels are no sample.
_CATEGORIES = {
    *"""
    age arm category conc concentration condition cultivar decade dose education first firstname
    industry initial occupation season surname treat treatment trt type variety weekday
    """.split()  # noqa: SIM905
}
_IRREGULAR = {"child": "children", "mouse": "mice", "person": "people"}
_IDS = {"id", "pid", "subj", "identifier", "psu"}
_NUMBERING = {"id", "code", "no", "nr", "name", "number"}


def unit_noun(name: str) -> tuple[str, str] | None:
    """Singular and plural: "School_ID" gives ("school", "schools"). None for an unknown word."""
    words = [word for word in name_words(name).split() if word not in _NUMBERING]
    if len(words) == 1:
        for noun in (words[0], words[0].removesuffix("id")):
            if noun in _SAMPLED or noun in _PLACES or noun in _EITHER:
                return noun, _plural(noun)
    return None


def names_a_code(name: str) -> bool:
    """Whether the name says that the column's numbers are only labels. A bare "NO" is a gas."""
    words = name_words(name).split()
    numbered = words != ["no"] and not {"code", "no", "nr", "name"}.isdisjoint(words[-1:])
    joined = unit_noun(name) is not None and words[-1].endswith("id")
    return numbered or joined or not _IDS.isdisjoint(words)


def meaning_of(name: str) -> Meaning | None:
    """What the column's levels are, if its name alone tells."""
    words, (noun, _) = set(name_words(name).split()), unit_noun(name) or ("", "")
    if words & _CATEGORIES:
        return "category"
    if noun in _PLACES:
        return "place"
    return "sampled" if noun in _SAMPLED or (words & _IDS and noun != "group") else None


def _plural(noun: str) -> str:
    if noun.endswith("y"):
        return f"{noun[:-1]}ies"
    return _IRREGULAR.get(noun, noun + ("es" if noun.endswith(("s", "ch")) else "s"))
