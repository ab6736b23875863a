import { session } from "../library/session";
import { count } from "../words";
import { cancelAdditions, jobs, progress } from "./queue";

export function Adding() {
  const [job] = jobs.value;
  if (!job) return null;
  const first = job.addition;
  const { done, total } =
    typeof progress.value === "object" ? progress.value : { done: 0, total: 1 };
  const more = jobs.value.length - 1;
  return (
    <section class="banner adding" aria-label="Adding documents">
      <div class="row">
        <p>
          {job.chore ? "Updating" : "Adding"} <strong>{first.name}</strong>
          <span class="note">
            {activity()}
            {more > 0 && ` · ${more} more to go`}
          </span>
        </p>
        <button onClick={cancelAdditions}>Cancel</button>
      </div>
      <progress aria-label={`Adding ${first.name}`} value={done} max={total || 1} />
    </section>
  );
}

function activity(): string {
  if (!session.value) return "Waiting for the model";
  if (!progress.value) return "Waiting for its turn";
  if (progress.value === "reading") return "Reading";
  const { stage, done, total } = progress.value;
  return stage === "embed"
    ? `Indexed ${done} of ${count(total, "passage")}`
    : `Reading ${done} of ${total}`;
}
