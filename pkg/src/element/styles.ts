/** The text's font and colour are the page's own, and the rest is mixed from them. */
export const STYLES = `
:host {
  display: block;
  position: relative;
  max-width: var(--selfrag-width, 44rem);
  overflow-wrap: anywhere;
  --accent: var(--selfrag-accent, light-dark(#1d6a5a, #74cdb6));
  --on-accent: var(--selfrag-on-accent, light-dark(#fff, #10201c));
  --muted: var(--selfrag-muted, color-mix(in srgb, currentColor 78%, transparent));
  --border: var(--selfrag-border, color-mix(in srgb, currentColor 50%, transparent));
  --panel: var(--selfrag-panel, color-mix(in srgb, currentColor 5%, transparent));
  --caution: var(--selfrag-caution, light-dark(#7a5200, #ecc268));
  --danger: var(--selfrag-danger, light-dark(#a02c22, #f7a59c));
  --radius: var(--selfrag-radius, 0.5rem);
}
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; margin: 0; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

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
[part~=ask], [part~=accept] {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}

[part=offer], [part=answer]:not(:empty) {
  margin-top: 0.9em;
  padding: 1em;
  border-radius: var(--radius);
  background: var(--panel);
}
:is([part=status], [part=error], [part=draft], [part=caption]):not(:empty) { margin-top: 0.9em; }
[part=status], [part=amount], [part=caption], [part=excerpt], [part=asked], [part=draft] {
  color: var(--muted);
}
[part=error], [part~=none] { color: var(--danger); }
.loading { display: flex; align-items: center; gap: 0.8em; font-variant-numeric: tabular-nums; }
progress { flex: 1; accent-color: var(--accent); }

[part=answer] > * + * { margin-top: 0.6em; }
[part=text], [part=quote] { white-space: pre-wrap; }
[part=text] { font-size: 1.1em; font-weight: 600; }
[part~=verdict], [part=asked], [part=amount], [part=caption], [part=citation], [part=excerpt] {
  font-size: 0.9em;
}
[part~=full], a { color: var(--accent); }
[part~=partial], [part~=unchecked] { color: var(--caution); }
[part=citation] {
  margin-top: 0.6em;
  padding-inline-start: 0.8em;
  border-inline-start: 3px solid var(--border);
}

ol { padding: 0; list-style: none; }
li { margin-top: 0.7em; }
mark { background: none; color: inherit; font-weight: 700; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;
