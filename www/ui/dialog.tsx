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

const asked = signal<ComponentChildren>();

/** Shows `body` as a form. Gives its fields by name, or undefined if it is cancelled. */
export function inquire<Field extends string>(
  title: string,
  action: string,
  body: ComponentChildren,
): Promise<Record<Field, string> | undefined> {
  return new Promise((resolve) => {
    const onClose = (dialog: HTMLDialogElement) => {
      const fields = Object.fromEntries(new FormData(dialog.querySelector("form")!));
      resolve(dialog.returnValue ? (fields as Record<Field, string>) : undefined);
      asked.value = undefined;
    };
    asked.value = (
      <Dialog key={{}} title={title} onClose={onClose}>
        <form method="dialog">
          {body}
          <div class="buttons">
            <button class="primary" value="confirmed">
              {action}
            </button>
            <button formNoValidate value="">
              Cancel
            </button>
          </div>
        </form>
      </Dialog>
    );
  });
}

export function Dialogs() {
  return <>{asked.value}</>;
}
