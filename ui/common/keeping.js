// Keeps the visit in the tab's own storage, and hands it to a session that does not know it.
const COPY = "samplecheck copy";
const FILES = "samplecheck files";
const LEFT = "samplecheck left at";
const AWAY_MS = 20_000; // time enough to undo a slip of the Back button

// A browser that forbids storage, or has no room left, throws.
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

function forget() {
  for (const key of [COPY, FILES]) attempt(() => sessionStorage.removeItem(key));
}

// "Reopen closed tab" brings a tab's storage back, perhaps for the next person at this computer.
function forgetIfReopened() {
  const left = Number(attempt(() => sessionStorage.getItem(LEFT)));
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (left && !reloaded && performance.timeOrigin - left > AWAY_MS) forget();
  const arrive = () => attempt(() => sessionStorage.removeItem(LEFT));
  arrive();
  addEventListener("pageshow", arrive);
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(LEFT, Date.now())));
}

// Streamlit reconnects in silence, even to a new session that knows nothing of this page.
function onReconnecting(act) {
  const app = document.querySelector("[data-testid=stApp]");
  const changed = () => app.dataset.testConnectionState === "CONNECTED" && act();
  new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

export default function ({ data, setTriggerValue }) {
  if (!window.keeping) {
    window.keeping = {};
    forgetIfReopened();
    onReconnecting(() => window.keeping.send("reconnected", true));
  }
  const tab = Object.assign(window.keeping, { send: setTriggerValue });
  const read = (key) => attempt(() => JSON.parse(sessionStorage.getItem(key)));
  const held = read(COPY);
  if (!data.answered && (data.awaited || (held && held.session !== data.session))) {
    return setTriggerValue("copy", { visit: held?.visit ?? null, files: read(FILES) ?? {} });
  }

  const files = data.visit && Object.keys(data.files).join();
  const changed = tab.files !== files;
  tab.files = files;
  if (changed) forget();
  if (!data.visit) return;
  const copy = JSON.stringify({ session: data.session, visit: data.visit });
  attempt(() => sessionStorage.setItem(COPY, copy));
  if (changed) attempt(() => sessionStorage.setItem(FILES, JSON.stringify(data.files)));
  document.cookie = `${data.hint}=1; path=/; SameSite=Strict`;
}
