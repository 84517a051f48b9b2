import { GutterMarker, WidgetType } from "@codemirror/view";

export interface Chip {
  text: string;
  className: string;
  title: string;
  action: () => void;
}

/** The labels at the right end of a line. */
export class ChipsWidget extends WidgetType {
  constructor(readonly chips: Chip[]) {
    super();
  }

  toDOM(): HTMLElement {
    const row = element("chips", "");
    for (const { text, className, title, action } of this.chips) {
      const chip = row.appendChild(element(`chip ${className}`, text));
      chip.title = title;
      chip.onmousedown = (event) => event.preventDefault();
      chip.onclick = action;
    }
    return row;
  }
}

/** A message under a line. */
export class MessageWidget extends WidgetType {
  constructor(readonly message: string) {
    super();
  }

  override eq(other: MessageWidget): boolean {
    return other.message === this.message;
  }

  toDOM(): HTMLElement {
    const box = document.createElement("div");
    box.append(element("source-message", this.message));
    return box;
  }
}

export class Dot extends GutterMarker {
  constructor(readonly fired: boolean) {
    super();
  }

  override eq(other: Dot): boolean {
    return other.fired === this.fired;
  }

  override toDOM(): HTMLElement {
    return element(this.fired ? "dot fired" : "dot", "");
  }
}

function element(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent });
}
