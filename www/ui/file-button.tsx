import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  class?: string;
  title?: string;
  "aria-label"?: string;
  input?: { multiple?: true; webkitdirectory?: true };
  onPick(files: [File, ...File[]]): void;
  children: ComponentChildren;
}

export function FileButton({ input, onPick, ...button }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const take = (target: HTMLInputElement) => {
    const [first, ...rest] = target.files ?? [];
    if (first) onPick([first, ...rest]);
    // Or else picking the same file again would be no change.
    target.value = "";
  };
  return (
    <>
      <button {...button} onClick={() => picker.current?.click()} />
      <input {...input} type="file" hidden ref={picker} onChange={(it) => take(it.currentTarget)} />
    </>
  );
}
