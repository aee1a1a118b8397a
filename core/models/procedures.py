"""The procedures on offer, by name."""

from typing import Any

from .all_terms import AllTerms
from .forward.selection import ForwardSelection
from .procedure import Procedure
from .ridge import Ridge

FORWARD, ALL_TERMS = ForwardSelection(), AllTerms()

_OFFERED: list[Procedure[Any]] = [FORWARD, ALL_TERMS, Ridge()]
PROCEDURES = {procedure.name: procedure for procedure in _OFFERED}
