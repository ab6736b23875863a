import { session } from "../model/session";
import { count } from "../words";
import { additions, cancelAdditions, progress } from "./additions";

export function Adding() {
  const [first] = additions.value;
  if (!first) return null;
  const { done, total } = progress.value ?? {};
  const more = additions.value.length - 1;
  return (
    <section class="banner adding" aria-label="Adding documents">
      <div class="row">
        <p>
          Adding <strong>{first.name}</strong>
          <span class="note">
            {activity()}
            {more > 0 && ` · ${more} more to go`}
          </span>
        </p>
        <button onClick={cancelAdditions}>Cancel</button>
      </div>
      <progress aria-label={`Adding ${first.name}`} value={done ?? 0} max={total || 1} />
    </section>
  );
}

function activity(): string {
  if (!session.value) return "Waiting for the model";
  if (!progress.value) return "Reading";
  const { stage, done, total } = progress.value;
  return stage === "embed"
    ? `Indexed ${done} of ${count(total, "passage")}`
    : `Reading ${done} of ${total}`;
}
