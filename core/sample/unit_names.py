"""What a column's name says about the things that its rows are grouped in."""

from .columns import name_words

# A study samples these, so a column that is named for one is never a treatment.
_SAMPLED = """
    animal bird chick child classroom clinic cluster company couple cow customer doctor dog family
    farm firm herd hospital household individual litter mouse municipality participant patient
    person pig pupil rat respondent school student subject teacher tree user village ward worker
""".split()  # noqa: SIM905
# These may be sampled, or may be the levels of an ordinary factor.
_EITHER = """
    batch block center centre city class country county district field group lab lake plant plot
    province region site state station store team town
""".split()  # noqa: SIM905
_IRREGULAR = {"child": "children", "mouse": "mice", "person": "people"}
_IDS = {"id", "pid", "subj", "identifier"}
_NUMBERING = {"id", "code", "no", "nr", "name"}


def unit_noun(name: str) -> tuple[str, str] | None:
    """Singular and plural: "School_ID" gives ("school", "schools"). None for an unknown word."""
    words = [word for word in name_words(name).split() if word not in {*_NUMBERING, "number"}]
    if len(words) == 1:
        for noun in (words[0], words[0].removesuffix("id")):
            if noun in _SAMPLED or noun in _EITHER:
                return noun, _plural(noun)
    return None


def names_a_code(name: str) -> bool:
    """Whether the name says that the column's numbers are only labels."""
    words = name_words(name).split()
    return bool(words) and (words[0] == "id" or words[-1] in _NUMBERING or words[-1] in _IDS)


def names_a_unit(name: str) -> bool:
    """Whether the name alone says that the column tells sampled things apart."""
    words = set(name_words(name).split())
    if words & _IDS:
        return not words & {"treatment", "arm", "condition", "dose", "group"}
    noun = unit_noun(name)
    return noun is not None and noun[0] in _SAMPLED


def _plural(noun: str) -> str:
    if noun.endswith("y"):
        return f"{noun[:-1]}ies"
    return _IRREGULAR.get(noun, noun + ("es" if noun.endswith(("s", "ch")) else "s"))
