/** What the app does unasked: follow the other tabs and the linked folders, and finish what was cut short. */
import { locked, updateFolders } from "./adding/linked";
import { readOutdatedAgain } from "./adding/outdated";
import { resumeAdditions } from "./adding/queue";
import { inheritQuestions } from "./ask/asking";
import { emptyEveryBin, withdrawOffer } from "./library/bin";
import { eraseUnlisted } from "./library/contents";
import { libraries, library, libraryId, loadLibraries } from "./library/libraries";
import { refresh, type Session, session } from "./library/session";
import { loadTurns } from "./library/turns";
import { letGo } from "./manage/erase";
import { surveyModels } from "./model/kept";
import { onNews } from "./storage/tabs";
import { warn } from "./ui/notices";

/** Another tab may add hundreds of files, and say so for each. */
const REFRESH_EVERY_MS = 500;

/** Where the browser refuses storage, that has been said once. */
const ignore = () => undefined;

export function keepUp(): void {
  onNews("libraries", () => followLibraries().catch(ignore));
  onNews("turns", () => followTurns().catch(ignore));
  onNews("documents", refreshSoon);
  onNews("models", surveyModels);
  onNews("erasing", () => letGo().finally(() => location.reload()));
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    // A tab that the browser had put to sleep may have missed the news.
    Promise.all([followLibraries(), followTurns(), refresh()]).catch(ignore);
  });
  // The user may have saved a file in another window.
  addEventListener("focus", () => updateFolders().catch(warn));

  libraryId.subscribe(() => void resumeAdditions().catch(ignore));
  session.subscribe((opened) => {
    withdrawOffer();
    locked.value = [];
    if (opened) tend(opened).catch((error) => opened.signal.aborted || warn(error));
  });
  inheritQuestions();
  eraseUnlisted().then(followLibraries).then(followTurns).catch(ignore);
}

async function tend(opened: Session): Promise<void> {
  await emptyEveryBin(opened).catch(warn);
  await updateFolders();
  await readOutdatedAgain(opened);
}

async function followLibraries(): Promise<void> {
  const before = library.value;
  await loadLibraries();
  if (libraries.value.some(({ id }) => id === before.id)) return;
  warn(`“${before.name}” was deleted in another tab.`);
}

async function followTurns(): Promise<void> {
  await loadTurns();
  inheritQuestions();
}

let refreshing: ReturnType<typeof setTimeout> | undefined;

function refreshSoon(): void {
  refreshing ??= setTimeout(() => {
    refreshing = undefined;
    void refresh();
  }, REFRESH_EVERY_MS);
}
