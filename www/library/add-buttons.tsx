import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { inquire } from "../ui/dialog";
import { addDocuments, fromFile, isHidden } from "./additions";

export function AddButtons() {
  return (
    <div class="dropzone">
      <p>
        <strong>Drop files or folders anywhere</strong>
        <span class="note">PDF, Word, EPUB, HTML, Markdown, CSV or plain text</span>
      </p>
      <div class="buttons">
        <FileButton class="primary" input={{ multiple: true }} onPick={addFiles}>
          Add files
        </FileButton>
        <FileButton input={{ webkitdirectory: true }} onPick={addFiles}>
          Add a folder
        </FileButton>
        <button onClick={addText}>Paste text</button>
        <button onClick={addUrl}>Add a URL</button>
      </div>
    </div>
  );
}

interface Props {
  class?: string;
  input: { multiple?: true; webkitdirectory?: true; accept?: string };
  onPick(files: File[]): void;
  children: ComponentChildren;
}

export function FileButton({ input, onPick, ...button }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const take = (target: HTMLInputElement) => {
    if (target.files?.length) onPick(Array.from(target.files));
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

export function addFiles(files: File[]): void {
  const shown = files.filter((it) => !it.webkitRelativePath.split("/").slice(1).some(isHidden));
  void addDocuments(shown.map(fromFile));
}

async function addText(): Promise<void> {
  const fields = await inquire<"name" | "text">(
    "Paste text",
    "Add",
    <>
      <label>
        Text <textarea name="text" rows={9} required autofocus />
      </label>
      <label>
        Name (optional) <input name="name" autocomplete="off" />
      </label>
    </>,
  );
  if (!fields) return;
  // The time keeps one unnamed text from replacing another.
  const time = new Date().toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" });
  const name = fields.name.trim() || `Pasted ${time}`;
  await addDocuments([{ name, read: () => ({ name, text: fields.text }) }]);
}

async function addUrl(): Promise<void> {
  const fields = await inquire<"address">(
    "Add a URL",
    "Add",
    <>
      <label>
        Address <input name="address" type="url" placeholder="https://" required autofocus />
      </label>
      <p class="note">
        Your browser fetches it directly, which many sites do not allow. If it fails, save the page
        and add the file.
      </p>
    </>,
  );
  if (fields) await addDocuments([{ name: fields.address, read: () => fields.address }]);
}
