import { render } from "preact";
import { loadLibraries } from "./library/libraries";
import { start } from "./library/session";
import { loadTurns } from "./library/turns";
import { Shell } from "./shell";
import { watchDrops } from "./transfer/drop";
import { ignoreDoubleClicks, keepFocus } from "./ui/input";
import { warn } from "./ui/notices";
import { watchUpdates } from "./updates";
import { keepUp } from "./upkeep";

/** The page waits this long to know its library, and then shows why it cannot. */
const FIRST_PAINT_MS = 1500;

const started = Promise.all([loadLibraries(), loadTurns()])
  .catch(() =>
    warn("This browser refuses storage here, so conversations last only until the page closes."),
  )
  .then(start)
  .then(keepUp);
await Promise.race([started, new Promise((resolve) => setTimeout(resolve, FIRST_PAINT_MS))]);

render(<Shell />, document.body);
ignoreDoubleClicks();
keepFocus();
watchDrops();
watchUpdates();
