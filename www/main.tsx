import { render } from "preact";
import { loadTurns } from "./ask/turns";
import { watchDrops } from "./library/drop";
import { loadLibraries } from "./library/libraries";
import { refresh, start } from "./model/session";
import { watchUpdates } from "./offline/updates";
import { Shell } from "./shell";
import { warn } from "./ui/notices";

const loadRecords = () => Promise.all([loadLibraries(), loadTurns()]);

await loadRecords().catch(() =>
  warn("This browser refuses storage here, so conversations last only until the page closes."),
);
await start();
render(<Shell />, document.body);
watchDrops();
watchUpdates();

// Another tab may have changed things meanwhile.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  loadRecords()
    .then(refresh)
    .catch(() => undefined);
});
