import { percent } from "../words";

interface Props {
  label: string;
  /** From 0 to 1. */
  share: number;
  figure?: string;
  /** A threshold to draw across it. */
  mark?: number;
}

/** A figure with its label, and a bar that only repeats it. */
export function Bar({ label, share, figure = percent(share), mark }: Props) {
  return (
    <div class="bar">
      <span>{label}</span>
      <span class="track">
        <span class="fill" style={{ width: `${share * 100}%` }} />
        {mark !== undefined && <span class="mark" style={{ left: `${mark * 100}%` }} />}
      </span>
      <span class="figure">{figure}</span>
    </div>
  );
}
