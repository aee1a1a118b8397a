"""The method's constants were chosen on TUNING; the published figures come from REPORTED."""

from .populations import Population, Real, Synthetic

_SCHOOL = "stype meals ell mobility not.hsg hsg some.col col.grad grad.sch full emer enroll"
_HOUSE = """Lot_Area Year_Built Year_Remod_Add Mas_Vnr_Area Total_Bsmt_SF Gr_Liv_Area Full_Bath
    Bedroom_AbvGr Fireplaces Garage_Area Wood_Deck_SF Open_Porch_SF Bldg_Type Central_Air"""
_STATIONS = """Austin Quincy_Wells Belmont Archer_35th Oak_Park Western Clark_Lake Clinton Harlem
    Monroe temp humidity pressure wind percip"""

TUNING: list[Population] = [
    Synthetic("sparse", 5, 0.2),
    Synthetic("sparse", 8, 0.8, "skewed", "unequal"),
    Synthetic("sparse", 15, 0.4, "factors", "heavy"),
    Synthetic("sparse", 25, 0.6, "correlated"),
    Synthetic("sparse", 40, 0.15, "normal", "unequal"),
    Synthetic("sparse", 60, 0.9, "skewed"),
    Synthetic("sparse", 200, 0.4, "correlated", "heavy"),
    Synthetic("tapering", 6, 0.6, "factors"),
    Synthetic("tapering", 12, 0.1, "correlated", "heavy"),
    Synthetic("tapering", 15, 0.9, "normal", "unequal"),
    Synthetic("tapering", 25, 0.4, "skewed", "heavy"),
    Synthetic("tapering", 40, 0.6),
    Synthetic("tapering", 60, 0.3, "factors", "unequal"),
    Synthetic("tapering", 200, 0.6, "skewed"),
    Synthetic("dense", 5, 0.9, "correlated", "heavy"),
    Synthetic("dense", 8, 0.3, "skewed"),
    Synthetic("dense", 15, 0.15, "normal", "heavy"),
    Synthetic("dense", 25, 0.8, "factors"),
    Synthetic("dense", 30, 0.4, "correlated", "unequal"),
    Synthetic("dense", 60, 0.6),
    Real("ggplot2", "diamonds", "price", leave_out="x y z", log=True),
    Real("AER", "CPSSW8", "earnings"),
    Real("AER", "DoctorVisits", "visits"),
    Real("AER", "GSS7402", "kids"),
    Real("AER", "PSID7682", "wage", leave_out="id"),
    Real("statsmodels", "fair", "affairs"),
    Real("mlbench", "Satellite", "x.17", leave_out="classes"),
    Real("mlbench", "LetterRecognition", "y.bar", leave_out="lettr"),
    # y and z hold recording errors up to 50 times the typical spread, which no pilot foresees.
    Real("ggplot2", "diamonds", "price", leave_out="y z"),
    Real("ggplot2", "txhousing", "median", leave_out="city date"),
    Real("AER", "CPS1988", "wage"),
    Real("AER", "NMES1988", "visits"),
    Real("AER", "CollegeDistance", "score"),
    Real("statsmodels", "randhie", "mdvis"),
    Real("survey", "apipop", "api00", only=_SCHOOL),
    Real("carData", "SLID", "wages"),
    Real("carData", "GSSvocab", "vocab"),
]

REPORTED: list[Population] = [
    Synthetic("sparse", 5, 0.7, "factors", "heavy"),
    Synthetic("sparse", 10, 0.1, "correlated"),
    Synthetic("sparse", 10, 0.5, "normal", "unequal"),
    Synthetic("sparse", 20, 0.9),
    Synthetic("sparse", 20, 0.3, "skewed", "heavy"),
    Synthetic("sparse", 50, 0.5, "factors"),
    Synthetic("sparse", 100, 0.7, "correlated", "unequal"),
    Synthetic("sparse", 200, 0.3),
    Synthetic("tapering", 5, 0.3, "normal", "heavy"),
    Synthetic("tapering", 10, 0.7, "skewed"),
    Synthetic("tapering", 20, 0.1),
    Synthetic("tapering", 20, 0.5, "factors", "unequal"),
    Synthetic("tapering", 30, 0.9, "correlated", "heavy"),
    Synthetic("tapering", 50, 0.3, "correlated"),
    Synthetic("tapering", 100, 0.7, "skewed", "unequal"),
    Synthetic("tapering", 200, 0.5, "normal", "heavy"),
    Synthetic("dense", 5, 0.1, "skewed", "unequal"),
    Synthetic("dense", 10, 0.5, "correlated"),
    Synthetic("dense", 10, 0.9, "factors", "unequal"),
    Synthetic("dense", 20, 0.7, "skewed", "heavy"),
    Synthetic("dense", 20, 0.3, "factors"),
    Synthetic("dense", 50, 0.5, "normal", "unequal"),
    Synthetic("dense", 50, 0.9, "correlated", "heavy"),
    Synthetic("dense", 200, 0.7),
    Real("modeldata", "ames", "Sale_Price", only=_HOUSE),
    Real("modeldata", "credit_data", "Income"),
    Real("modeldata", "stackoverflow", "Salary"),
    Real("modeldata", "lending_club", "int_rate", leave_out="sub_grade addr_state emp_length"),
    Real("modeldata", "Chicago", "ridership", only=_STATIONS),
    Real("survival", "flchain", "kappa", only="age sex sample.yr lambda creatinine mgus"),
    Real("mlmRev", "Chem97", "score", only="gender age gcsescore"),
    Real("mlmRev", "Hsb82", "mAch", leave_out="school cses"),
    Real("mlmRev", "star", "math", only="gr cltype hdeg exp read ses schtype sx eth"),
]

# Pure noise, with the rows to draw.
NOISE: list[tuple[Synthetic, int]] = [
    (Synthetic("sparse", 5, 0.0), 20),
    (Synthetic("sparse", 30, 0.0), 40),
    (Synthetic("sparse", 20, 0.0, "factors", "heavy"), 200),
    (Synthetic("sparse", 20, 0.0, "skewed", "skewed"), 100),
    (Synthetic("sparse", 200, 0.0, "correlated"), 30),
    (Synthetic("sparse", 10, 0.0), 20_000),
]
