"""The paper's own answer, with none of SampleCheck's corrections."""

import streamlit as st

from core.report.figures import curves as charts
from core.report.wording.formats import number
from core.report.wording.verdict import PAPER, SHAPES
from core.validation.rules import Shape
from ui.common import results
from ui.common.shell import require_shell
from ui.common.widgets import escape, say, show_charts

require_shell()

READINGS: dict[Shape, str] = {"a": "too few rows", "b": "enough rows", "c": "enough rows"}

sample, curves = results.sample(), results.curves()
reading = READINGS[curves.shape] if curves.shape else "no verdict"

st.title(f"By the paper's rule: {reading}", anchor=False)
st.markdown(
    f"*{PAPER}* judges a sample by "
    "the shape of its held-out error curve. This page gives its answer, uncorrected."
)
shapes = st.grid(3, min_column_width=100)
for shape, meaning in READINGS.items():
    yours = shape == curves.shape
    with shapes.container(border=True, gap="xsmall", height="stretch"):
        st.image(charts.shape_sketch(shape, active=yours), width=90)
        st.markdown(f"**({shape})** {SHAPES[shape].capitalize()}: {meaning}")
        if yours:
            st.badge("Your curve")

show_charts(
    paper_error=charts.held_out_error(sample, curves, as_in_paper=True),
    paper_d2=charts.instability(curves, as_in_paper=True),
)

st.subheader("K1 and S1 as the paper defines them", anchor=False)
rows = [
    (name, curve.lowest, curve.d[curve.lowest], "held-out rows")
    for name, curve in (("1. Split", curves.split), ("2. Leave one out", curves.cross_validation))
    if curve
]
rows.append(("3. Sub-sample", curves.subsample.paper_k1, curves.subsample.paper_s1, "fitted rows"))
st.table(
    [
        {"Algorithm": escape(name), "K1": str(k1), "S1": number(s1), "S1 is the error on": where}
        for name, k1, s1, where in rows
    ],
    border="horizontal",
)

report = results.report()
st.subheader("What SampleCheck says instead", anchor=False)
say(report.wording.headline)
say(report.wording.shape)
st.markdown(
    "- **K1.** The lowest point wanders along a level curve, so SampleCheck takes the fewest "
    f"terms that do as well, and none where chance explains the dip: here {report.k1}.\n"
    "- **S1.** It tends to be too low, because K1 was picked on the same curve. A separate test "
    f"puts the mean squared error on new data at {number(report.assessment.error.estimate)}.\n"
    "- **D2.** It measures how unstable the model is, not how wrong, so its low point is a poor K1."
)
