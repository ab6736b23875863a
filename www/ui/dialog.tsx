import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon";

interface Props {
  title: string;
  class?: string;
  onClose(dialog: HTMLDialogElement): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children, ...rest }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      {...rest}
      ref={dialog}
      aria-labelledby={heading}
      onClose={({ currentTarget }) => onClose(currentTarget)}
    >
      <div class="row">
        <h2 id={heading}>{title}</h2>
        <IconButton name="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}

/** Oldest first. One is on show at a time. */
const asked = signal<ComponentChildren[]>([]);

/**
 * Shows `body` as a form. Gives its fields by name and the `action` that was taken, or undefined
 * if it is cancelled. The first action is the one that Enter takes.
 */
export function inquire<Field extends string = never>(
  title: string,
  actions: string | string[],
  body: ComponentChildren,
  { cancel = "Cancel", signal }: { cancel?: string; signal?: AbortSignal } = {},
): Promise<Record<Field | "action", string> | undefined> {
  return new Promise((resolve) => {
    const finish = (fields?: object) => {
      resolve(fields as Record<Field | "action", string> | undefined);
      asked.value = asked.value.filter((it) => it !== form);
    };
    const onClose = (dialog: HTMLDialogElement) => {
      const fields = Object.fromEntries(new FormData(dialog.querySelector("form")!));
      finish(dialog.returnValue ? { ...fields, action: dialog.returnValue } : undefined);
    };
    const form = (
      <Dialog key={{}} title={title} onClose={onClose}>
        <form method="dialog">
          {body}
          <div class="buttons">
            {[actions].flat().map((action, index) => (
              <button key={action} class={index === 0 ? "primary" : ""} value={action}>
                {action}
              </button>
            ))}
            {cancel && (
              <button formNoValidate value="">
                {cancel}
              </button>
            )}
          </div>
        </form>
      </Dialog>
    );
    asked.value = [...asked.value, form];
    signal?.addEventListener("abort", () => finish());
  });
}

export function Dialogs() {
  return <>{asked.value[0]}</>;
}
