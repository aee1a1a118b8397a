const charts = JSON.parse(document.getElementById("charts").textContent);

// A chart keeps the width that it was drawn at, so it is drawn again at the paper's for printing.
function draw(forPaper) {
  document.body.classList.toggle("paper", forPaper);
  for (const place of document.querySelectorAll("[data-chart]")) {
    Plotly.newPlot(place, structuredClone(charts[place.dataset.chart]));
  }
}

draw(false);
addEventListener("beforeprint", () => draw(true));
addEventListener("afterprint", () => draw(false));
