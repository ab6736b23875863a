const ROMAN = {
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
};

/** An item's number in one of the styles of `<ol type>`; any other style gives digits. */
export function numeral(value: number, style = "1"): string {
  if (!/^[ai]$/i.test(style) || value < 1 || value > 3999) return String(value);
  const capitals = /a/i.test(style) ? letters(value) : roman(value);
  return /[ai]/.test(style) ? capitals.toLowerCase() : capitals;
}

/** After Z come AA and BB, as in contracts. */
function letters(value: number): string {
  return String.fromCharCode(65 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
}

function roman(value: number): string {
  let text = "";
  for (const [symbol, worth] of Object.entries(ROMAN)) {
    text += symbol.repeat(Math.floor(value / worth));
    value %= worth;
  }
  return text;
}
