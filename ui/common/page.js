// The little that Streamlit's page does not do by itself.
(function () {
  if (window.pageIsTuned) return;
  window.pageIsTuned = true;
  const find = (name) => document.querySelector(`[data-testid=${name}]`);

  // On leaving the Lab, Streamlit records its bare address before the next page's, so Back would
  // lead to its defaults. One action of the visitor's makes one step of history.
  let acted = false;
  const push = history.pushState;
  history.pushState = function (...step) {
    (acted ? push : history.replaceState).apply(history, step);
    acted = false;
  };
  for (const action of ["click", "pointerup", "keydown"]) {
    addEventListener(action, () => (acted = true), true);
  }

  addEventListener("click", ({ target }) => {
    if (innerWidth < 768 && target.closest("[data-testid=stSidebarNavLink]")) {
      find("stSidebarCollapseButton")?.querySelector("button").click();
    }
    if (target.closest(".st-key-next_lesson button")) find("stMain").scrollTo(0, 0);
  });
})();
