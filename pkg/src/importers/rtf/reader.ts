import { latin1fromString } from "@exodus/bytes/single-byte.js";
import { type Element, Text } from "domhandler";
import { decodeCodePage } from "../code-page";
import { checkTree } from "../limits";
import { equationText } from "../office/equation";
import type { Look } from "../office/flow";
import { PAGE_NUMBER } from "../office/letterhead";
import { asShown, isSymbolFont } from "../office/symbols";
import { isLargePicture, Omissions } from "../office/unread";
import { box } from "../ticks";
import { element } from "../tree";
import { Story } from "./story";
import type { Token } from "./tokens";
import { CHARACTERS, DOCUMENT_CODE_PAGES, FONT_CODE_PAGES, PASSED_OVER, WRAPPERS } from "./words";

const EMU_PER_TWIP = 635;
/** The state of a check box that was never clicked, and so has its default. */
const UNSET = 25;

interface Field {
  instruction: string;
  /** Of a form's control: its `\ff…` words, and the entries of its list. */
  form: Map<string, number>;
  entries: string[];
}

/** What a group inherits, and loses as it closes. */
interface State {
  story: Story;
  /** Takes the text, where it is not the story's. */
  sink?: (text: string) => void;
  onClose?: () => void;
  isSkipped?: boolean;
  inMargin?: boolean;
  inFontTable?: boolean;
  look: Look & { isStruck?: boolean; isDeleted?: boolean; isHidden?: boolean };
  font?: number;
  paragraph: { style?: number; level?: number; inTable?: boolean };
  /** How many characters follow `\u` for programs that lack Unicode. */
  fallbacks: number;
  field?: Field;
  math?: Element;
  picture?: Map<string, number>;
}

/** Follows RTF's groups and control words, and writes what a reader of the document sees. */
export class RtfReader {
  readonly body = new Story();
  readonly margins: Element[] = [];
  readonly omissions = new Omissions();
  title = "";
  private state: State = { story: this.body, look: {}, paragraph: {}, fallbacks: 1 };
  private readonly outer: State[] = [];
  private readonly fonts = new Map<number | undefined, { name: string; page?: number }>();
  private readonly styleNames = new Map<number | undefined, string>();
  private codePage = 1252;
  private defaultFont?: number;
  /** Held until a control word or a brace, since one letter may take several bytes. */
  private bytes = "";
  private toSkip = 0;
  private isOptional = false;
  private pieces = 0;

  get isWithinDocument(): boolean {
    return this.outer.length > 0;
  }

  take(token: Token): void {
    if (token.kind === "bytes") {
      if (!this.state.isSkipped) this.bytes += token.bytes.slice(this.toSkip);
      this.toSkip = Math.max(this.toSkip - token.bytes.length, 0);
      return;
    }
    this.flush();
    if (token.kind === "word") return this.word(token.word, token.value);
    [this.toSkip, this.isOptional] = [0, false];
    if (token.kind === "open") {
      checkTree(this.pieces, this.outer.push(this.state));
      this.state = { ...this.state, onClose: undefined };
    } else {
      const { onClose } = this.state;
      this.state = this.outer.pop() ?? this.state;
      onClose?.();
    }
  }

  private flush(): void {
    const { bytes, state } = this;
    if (!bytes) return;
    this.bytes = "";
    const font = this.fonts.get(state.font ?? this.defaultFont);
    if (state.inFontTable) this.write(bytes);
    else if (isSymbolFont(font?.name) && !state.sink) this.write(asShown(bytes, font.name));
    else if (/^[ -~]*$/.test(bytes) || isSymbolFont(font?.name)) this.write(bytes);
    else this.write(decodeCodePage(latin1fromString(bytes), font?.page ?? this.codePage));
  }

  private write(text: string): void {
    const { sink, story, look } = this.state;
    if (sink) return sink(text);
    checkTree(++this.pieces, 0);
    story.write(text, { ...look, isVoid: look.isStruck || look.isDeleted || look.isHidden });
  }

  private word(word: string, value: number | undefined): void {
    const { state, isOptional } = this;
    this.isOptional = word === "*";
    state.picture?.set(word, value ?? 0);
    if (state.isSkipped) return;
    if (this.toSkip > 0) this.toSkip--;
    else if (word === "u") {
      const font = this.fonts.get(state.font)?.name;
      const character = String.fromCharCode(value ?? 0);
      this.write(character >= "\uF000" ? asShown(character, font) : character);
      this.toSkip = state.fallbacks;
    } else if (CHARACTERS.has(word)) this.write(CHARACTERS.get(word)!);
    else if (!this.opensGroup(word) && !this.opensPartOfField(word)) {
      if (PASSED_OVER.has(word) || (isOptional && !WRAPPERS.has(word))) state.isSkipped = true;
      else this.setting(word, value);
    }
  }

  /** Whether a word opens a group whose text goes elsewhere, which it then sees to. */
  private opensGroup(word: string): boolean {
    const { state } = this;
    const { story } = state;
    const apart = (done: (nodes: Element[]) => void, outer?: Story) => {
      const own = new Story(outer);
      Object.assign(state, { story: own, paragraph: {}, sink: undefined, field: undefined });
      state.look = { ...state.look, isRaised: false, isLowered: false };
      state.onClose = () => done(own.finish());
    };
    if (/^(header|footer)[lrf]?$/.test(word)) {
      apart((nodes) => this.margins.push(element("div", nodes)));
      state.inMargin = true;
    } else if (word === "footnote") apart((nodes) => story.note(nodes));
    else if (word === "shptxt" || word === "dptxbxtext")
      apart((nodes) => story.anchor(nodes), story);
    else if (word === "listtext" || word === "pntext") state.sink = (text) => (story.label += text);
    else if (word === "info") state.sink = () => {};
    else if (word === "title") state.sink = (text) => (this.title += text);
    else if (word === "stylesheet") state.sink = (text) => this.nameStyle(text);
    else if (word === "fonttbl")
      Object.assign(state, { inFontTable: true, sink: (text: string) => this.nameFont(text) });
    else if (word === "objemb") this.omissions.add("embedded object");
    else if (word === "pict") this.openPicture();
    else if (word === "mmath" || (state.math && /^m[a-zA-Z]+$/.test(word)))
      return this.openMath(word);
    else return false;
    return true;
  }

  private openPicture(): void {
    const picture = new Map<string, number>();
    const side = (goal: string, scale: string) =>
      String(((picture.get(goal) ?? 0) * (picture.get(scale) ?? 100) * EMU_PER_TWIP) / 100);
    const onClose = () => {
      const size = { cx: side("picwgoal", "picscalex"), cy: side("pichgoal", "picscaley") };
      if (isLargePicture(size)) this.omissions.add("large picture");
    };
    Object.assign(this.state, { picture, onClose, isSkipped: true });
  }

  /** An equation's groups mirror Office Math's elements: `\mf` is `m:f`. */
  private openMath(word: string): boolean {
    const { state } = this;
    if (word === "mmathPict" || (state.math && state.math !== this.outer.at(-1)?.math))
      return false;
    const own = element(word === "mr" ? "m:t" : word === "mmr" ? "m:mr" : `m:${word.slice(1)}`);
    checkTree(++this.pieces, 0);
    own.parent = state.math ?? null;
    if (state.math) state.math.children.push(own);
    else state.onClose = () => this.write(equationText(own));
    state.math = own;
    state.sink = (text) => own.children.push(Object.assign(new Text(text), { parent: own }));
    return true;
  }

  private opensPartOfField(word: string): boolean {
    const { state } = this;
    const { field } = state;
    if (word === "field") {
      const own: Field = { instruction: "", form: new Map(), entries: [] };
      state.field = own;
      state.onClose = () => {
        const isUnknown = /FORMCHECKBOX/.test(own.instruction) && own.form.size === 0;
        if (isUnknown) this.omissions.add("check box with no state");
        else this.write(this.drawnFor(own));
      };
    } else if (!field) return false;
    else if (word === "fldinst") state.sink = (text) => (field.instruction += text);
    else if (word === "ffl") {
      const entry = field.entries.push("") - 1;
      state.sink = (text) => (field.entries[entry] += text);
    } else if (word === "fldrslt") {
      state.isSkipped = this.drawnFor(field) !== "";
      state.look = { ...state.look, isLink: /^\s*HYPERLINK\s+(\\l|"#)/.test(field.instruction) };
    } else return false;
    return true;
  }

  /** What a field shows in place of its stored result, if anything. */
  private drawnFor({ instruction, form, entries }: Field): string {
    if (this.state.inMargin && /^\s*(NUM|SECTION)?PAGES?\b/.test(instruction)) return PAGE_NUMBER;
    const result = form.get("ffres") ?? UNSET;
    const value = result === UNSET ? (form.get("ffdefres") ?? 0) : result;
    if (/FORMCHECKBOX/.test(instruction)) return box(value === 1);
    const [, code, font] = /^\s*SYMBOL (\d+) .*\\f "([^"]+)"/.exec(instruction) ?? [];
    return code ? asShown(String.fromCharCode(Number(code)), font) : (entries[value] ?? "");
  }

  private setting(word: string, value: number | undefined): void {
    const { state } = this;
    const { story, paragraph } = state;
    const isOn = value !== 0;
    const look = (change: State["look"]) => void (state.look = { ...state.look, ...change });
    const set = (change: State["paragraph"]) =>
      void (state.paragraph = { ...paragraph, ...change });
    switch (word) {
      case "par":
      case "sect":
      case "page":
      case "cell": {
        if (state.sink) return;
        const style = this.styleNames.get(paragraph.style)?.toLowerCase();
        checkTree(++this.pieces, 0);
        story.endParagraph(
          { style, level: paragraph.level },
          word === "cell" || !!paragraph.inTable,
        );
        return story.tableWord(word);
      }
      case "pard":
        return void (state.paragraph = {});
      case "s":
        return set({ style: value });
      case "outlinelevel":
        return set({ level: value !== undefined && value < 9 ? value + 1 : undefined });
      case "intbl":
        return set({ inTable: true });
      case "plain":
        state.font = undefined;
        return void (state.look = { isLink: state.look.isLink });
      case "b":
        return look({ isBold: isOn });
      case "strike":
      case "striked":
        return look({ isStruck: isOn });
      case "deleted":
        return look({ isDeleted: isOn });
      case "v":
        return look({ isHidden: isOn });
      case "super":
      case "up":
        return look({ isRaised: isOn });
      case "dn":
        return look({ isLowered: isOn });
      case "nosupersub":
      case "sub":
        return look({ isRaised: false, isLowered: word === "sub" && isOn });
      case "chpgn":
        return state.inMargin ? this.write(PAGE_NUMBER) : undefined;
      case "uc":
        return void (state.fallbacks = value ?? 1);
      case "f":
        if (state.inFontTable) this.fonts.set(value, { name: "" });
        return void (state.font = value);
      case "deff":
        return void (this.defaultFont = value);
      case "fcharset":
        return void Object.assign(this.fonts.get(state.font) ?? {}, {
          page: FONT_CODE_PAGES[value ?? 1],
        });
      case "ansicpg":
        return void (this.codePage = value || this.codePage);
      case "fftype":
      case "ffres":
      case "ffdefres":
        return void state.field?.form.set(word, value ?? 0);
      default:
        this.codePage = DOCUMENT_CODE_PAGES.get(word) ?? this.codePage;
        if (!state.sink) story.tableWord(word, value);
    }
  }

  private nameFont(text: string): void {
    const font = this.fonts.get(this.state.font);
    if (font) font.name = (font.name + text.replace(";", "")).trim();
  }

  private nameStyle(text: string): void {
    const { style } = this.state.paragraph;
    if (style)
      this.styleNames.set(style, (this.styleNames.get(style) ?? "") + text.replace(";", ""));
  }
}
