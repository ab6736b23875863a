import { documentsAmong } from "../adding/folder-files";
import { canLink, linkFolder } from "../adding/linked";
import { addDocuments } from "../adding/queue";
import { inquire } from "../ui/dialog";
import { FileButton } from "../ui/file-button";
import { warn } from "../ui/notices";
import { takeFiles } from "./drop";

export function AddButtons() {
  return (
    <div class="dropzone">
      <p>
        <strong>Drop files or folders anywhere</strong>
        <span class="note">
          PDFs and scans, Office and OpenDocument files, mail, EPUB, web pages, text, CSV or ZIP
        </span>
      </p>
      <div class="buttons">
        <FileButton class="primary" input={{ multiple: true }} onPick={addFiles}>
          Add files
        </FileButton>
        <FileButton input={{ webkitdirectory: true }} onPick={addFolder}>
          Add a folder
        </FileButton>
        {canLink && (
          <button
            title="It is brought up to date on each visit"
            onClick={() => linkFolder().catch(warn)}
          >
            Link a folder
          </button>
        )}
        <button onClick={addText}>Paste text</button>
        <button onClick={addUrl}>Add a URL</button>
      </div>
    </div>
  );
}

export function addFiles(files: File[]): void {
  takeFiles(files.map((file) => ({ file }))).catch(warn);
}

function addFolder(files: File[]): void {
  const found = files.map((file) => ({ path: file.webkitRelativePath, open: async () => file }));
  documentsAmong(found).then(addDocuments).catch(warn);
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
  const time = new Date().toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" });
  const name = fields.name.trim() || `Pasted ${time}`;
  await addDocuments([{ name, content: { text: fields.text } }]);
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
  if (!fields) return;
  const { href } = new URL(fields.address);
  await addDocuments([{ name: href, content: href }]);
}
