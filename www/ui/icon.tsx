const RING = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";

const PATHS = {
  ask: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
  documents: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  check: "M4 6h16M4 11h10M4 16h6m4 1 2.5 2.5L21 14",
  status: "M4 20h16M7 16v-5M12 16V5M17 16V9",
  history: `${RING}M12 7v5l3 2`,
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  replace: "M4 8h14l-3.5-3.5M20 16H6l3.5 3.5",
  unsure: `${RING}M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1.2-1.5 2M12 16.8v.2`,
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  note: "M6 4h12v17l-6-4-6 4z",
  full: "m5 13 4 4L19 7",
  partial: `${RING}M12 3v18M12 7h7M12 12h9M12 17h7`,
  none: "M6 6l12 12M18 6 6 18",
  unchecked: `${RING}M8 12h8`,
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { name: keyof typeof PATHS; label: string; onClick(): void }) {
  return (
    <button
      type="button"
      class="quiet"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.name} />
    </button>
  );
}
