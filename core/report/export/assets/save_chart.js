// Saves a chart as SVG or PNG, drawn again with `template` so that the page's theme stays behind.
// A chart's camera button offers both formats; a button with data-save saves the nearest chart.
function (template) {
  if (window.savesCharts) return;
  window.savesCharts = true;
  const CHART = ".js-plotly-plot";
  let menu = null;

  function save(chart, format) {
    const layout = { ...structuredClone(chart.layout), template };
    delete layout.paper_bgcolor;
    delete layout.plot_bgcolor;
    layout.font = { size: layout.font?.size };
    layout.margin = { ...layout.margin, l: chart._fullLayout._size.l + 20 }; // room for accents
    const filename = chart._context.toImageButtonOptions.filename;
    const size = { width: 720, height: chart.offsetHeight, scale: format === "png" ? 3 : 1 };
    const figure = { data: structuredClone(chart.data), layout };
    window.Plotly.downloadImage(figure, { format, filename, ...size });
  }

  function offerFormats(camera) {
    const chart = camera.closest(CHART);
    const { left, bottom } = camera.getBoundingClientRect();
    menu = document.createElement("div");
    menu.style.cssText = `position: fixed; z-index: 1000100; top: ${bottom + 4}px; display: grid;
      left: ${Math.min(left, innerWidth - 140)}px; gap: 2px`;
    for (const format of ["svg", "png"]) {
      const button = menu.appendChild(document.createElement("button"));
      button.textContent = `Save as ${format.toUpperCase()}`;
      button.style.cssText = `padding: 6px 14px; border: 1px solid #858b93; border-radius: 6px;
        background: white; color: #1f2630; font: 14px sans-serif; cursor: pointer`;
      button.onclick = () => save(chart, format);
    }
    document.body.append(menu);
    menu.firstChild.focus({ preventScroll: true });
  }

  function closeMenu() {
    menu?.remove();
    menu = null;
  }

  function onClick(event) {
    if (menu?.contains(event.target)) return setTimeout(closeMenu);
    closeMenu();
    const camera = event.target.closest('.modebar-btn[data-title^="Download plot"]');
    const button = event.target.closest("[data-save]");
    if (camera && window.Plotly) {
      event.stopPropagation();
      offerFormats(camera);
    } else if (button) {
      save(button.closest(`:has(${CHART})`).querySelector(CHART), button.dataset.save);
    }
  }

  addEventListener("click", onClick, true);
  addEventListener("scroll", closeMenu, true);
  addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
}
