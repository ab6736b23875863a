import { useSignal } from "@preact/signals";
import type { Controls, Turn } from "../storage/schema";
import { percent } from "../words";
import { answer } from "./asking";

/** The paper's, which the package takes when it is given none. */
const WEIGHTS = { relevance: 1, support: 1, utility: 0.5 };

/** Each change asks the question again. Later questions of the conversation keep the settings. */
export function Sliders({ turn, isBusy }: { turn: Turn; isBusy: boolean }) {
  const moved = useSignal<Controls | undefined>(undefined);
  const controls = moved.value ?? turn.controls;
  const gate = turn.answer?.trace.find((it) => it.step === "decide");
  const threshold = controls.threshold ?? gate?.threshold ?? 0;
  const weights = { ...WEIGHTS, ...controls.weights };
  const move = (change: Controls) => (moved.value = { ...controls, ...change });

  async function apply() {
    const asked = moved.value;
    await answer(turn, asked);
    if (moved.value === asked) moved.value = undefined;
  }

  function reset() {
    moved.value = {};
    void apply();
  }

  return (
    <fieldset class="controls" onChange={apply}>
      <legend class="label">{isBusy ? "Asking again…" : "Move a slider to ask again"}</legend>
      <Slider
        label="Retrieval threshold"
        max={1}
        value={threshold}
        show={percent}
        onMove={(threshold) => move({ threshold })}
      />
      {(["relevance", "support", "utility"] as const).map((name) => (
        <Slider
          key={name}
          label={`Weight of ${name}`}
          max={3}
          value={weights[name]}
          show={(weight) => weight.toFixed(2)}
          onMove={(weight) => move({ weights: { ...weights, [name]: weight } })}
        />
      ))}
      <div class="row">
        <label>
          <input
            type="checkbox"
            checked={controls.keepUnsupported ?? false}
            onChange={({ currentTarget }) => move({ keepUnsupported: currentTarget.checked })}
          />{" "}
          Rank unsupported sentences, and do not drop them
        </label>
        <button onClick={reset}>Reset</button>
      </div>
    </fieldset>
  );
}

interface Props {
  label: string;
  max: number;
  value: number;
  show(value: number): string;
  onMove(value: number): void;
}

function Slider({ label, max, value, show, onMove }: Props) {
  return (
    <label class="slider">
      {label}
      <span class="figure" aria-hidden="true">
        {show(value)}
      </span>
      <input
        type="range"
        max={max}
        step={0.05}
        value={value}
        aria-valuetext={show(value)}
        onInput={({ currentTarget }) => onMove(currentTarget.valueAsNumber)}
      />
    </label>
  );
}
