/**
 * A hue at the lightness of the page's text, which is the one thing that every dark theme changes,
 * whether or not it declares a `color-scheme`. It is so never harder to read than that text.
 */
const tint = (chromaAndHue: string) =>
  `oklch(from currentColor clamp(0.42, l, 0.82) ${chromaAndHue} / 1)`;
const GREEN = "0.08 175";

/** The text's font and colour are the page's own, and the rest is mixed from them. */
export const STYLES = `
:host {
  display: block;
  position: relative;
  max-width: var(--selfrag-width, 44em);
  overflow-wrap: anywhere;
  --accent: var(--selfrag-accent, ${tint(GREEN)});
  --muted: var(--selfrag-muted, ${tint("c h")});
  --border: var(--selfrag-border, color-mix(in srgb, currentColor 60%, transparent));
  --panel: var(--selfrag-panel, color-mix(in srgb, currentColor 5%, transparent));
  --caution: var(--selfrag-caution, ${tint("0.1 75")});
  --danger: var(--selfrag-danger, ${tint("0.12 27")});
  --radius: var(--selfrag-radius, 0.5em);
}
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; margin: 0; }
:where(:focus-visible) { outline: 2px solid; outline-color: var(--accent); outline-offset: 2px; }

form, [part=offer] { display: flex; flex-wrap: wrap; gap: 0.5em; }
label, [part=offer] p { flex: 100%; }
label { font-weight: 600; }
input, button {
  padding: 0.5em 0.9em;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: none;
  color: inherit;
  font: inherit;
}
input { flex: 1; width: 6em; }
input::placeholder { color: var(--muted); }
button { cursor: pointer; }
@supports (color: oklch(from currentColor l c h)) {
  [part~=ask], [part~=accept] {
    /* Here currentColor is the black or white of the button's own text. */
    --fill: var(--selfrag-accent, oklch(from currentColor calc(0.82 - 0.4 * l) ${GREEN}));
    color: var(--selfrag-on-accent, oklch(from var(--accent) clamp(0, (0.58 - l) * 1000, 1) 0 0));
    background: var(--fill);
    border-color: var(--fill);
    outline-color: var(--fill);
  }
}

[part=offer], [part=answer]:not(:empty) {
  margin-top: 0.9em;
  padding: 1em;
  border-radius: var(--radius);
  background: var(--panel);
}
:is([part=status], [part=error], [part=draft], [part=caption]):not(:empty) { margin-top: 0.9em; }
[part=status], [part=amount], [part=caption], [part~=excerpt], [part=asked], [part=draft], details {
  color: var(--muted);
}
[part=error], [part~=none] { color: var(--danger); }
.remedies > * { margin-top: 0.6em; }
summary { cursor: pointer; }
.loading { display: flex; align-items: center; gap: 0.8em; font-variant-numeric: tabular-nums; }
progress { flex: 1; accent-color: var(--accent); }

[part=answer] > * + * { margin-top: 0.6em; }
[part=text], [part=quote], [part~=whole] { white-space: pre-wrap; }
p.short { font-size: 1.1em; font-weight: 600; }
[part=heading] { font-weight: 600; }
[part=answer] > [part=sentence] + * { margin-top: 1em; }
[part=quote] + [part=quote] { margin-top: 0.4em; }
[part=rows] { margin-top: 0.6em; }
[part=rows] [part=citation] { font-size: 1em; }
[part~=verdict], [part=asked], [part=amount], [part=caption], [part=citation], [part~=excerpt], details {
  font-size: 0.9em;
}
[part~=full], a { color: var(--accent); }
[part~=partial], [part~=unchecked], [part~=unsure], [part=ocr] { color: var(--caution); }
[part~=unsure] { font-weight: 600; }
[part=guess] { margin-top: 0.6em; color: var(--muted); font-size: 0.9em; }
[part=citation] {
  margin-top: 0.6em;
  padding-inline-start: 0.8em;
  border-inline-start: 3px solid var(--border);
}

ol { padding: 0; list-style: none; }
li { margin-top: 0.7em; }
mark { background: none; color: inherit; font-weight: 700; }
[part=candidate] { background: #ffe38a; color: #1a1a1a; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;
