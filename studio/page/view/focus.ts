// A change may take away the control that has the focus. It then goes to the one that has taken its place.

interface Spot {
  control: HTMLElement;
  card: number;
  selector: string;
  index: number;
}

let last: Spot | undefined;

const cards = (): Element[] => [...document.querySelectorAll(".cards > .stretch")];

function note({ target }: Event): void {
  if (!(target instanceof Element) || target.closest("dialog")) return;
  const card = target.closest(".cards > .stretch");
  const selector = target.closest(".column") ? ".column" : "header button";
  const control = target.closest<HTMLElement>(selector);
  last =
    card && control
      ? { control, card: cards().indexOf(card), selector, index: [...card.querySelectorAll(selector)].indexOf(control) }
      : undefined;
}

addEventListener("focusin", note);
addEventListener("pointerdown", note);

const nearest = <T>(all: T[], index: number): T | undefined => all[Math.min(index, all.length - 1)];

export function restoreFocus(): void {
  if (!last || document.activeElement !== document.body) return;
  const card = nearest(cards(), last.card);
  const controls = (selector: string) => [...(card?.querySelectorAll<HTMLElement>(selector) ?? [])];
  const successor = nearest(controls(last.selector), last.index) ?? controls("button")[0];
  (last.control.isConnected ? last.control : (successor ?? document.querySelector<HTMLElement>(".tree")))?.focus();
}
