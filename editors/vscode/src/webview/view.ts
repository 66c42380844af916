// What both views share. Strings only ever become text nodes, so no name can be taken for markup.
import type { FromView, ToView } from "../protocol";

const host = acquireVsCodeApi();

export function send(message: FromView): void {
  host.postMessage(message);
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

interface View<Data> {
  /** Shown where the cursor has nothing to draw. */
  invitation: string;
  draw(data: Data): Node[];
  follow?(data: Data, line: number): void;
}

export function run<Data>(view: View<Data>): void {
  let drawn: string | undefined;
  window.addEventListener("message", ({ data: message }: MessageEvent<ToView<Data>>) => {
    if ("error" in message || message.data === null) {
      drawn = undefined;
      document.body.replaceChildren(element("p", "note", "error" in message ? message.error : view.invitation));
      return;
    }
    // Drawing the same again would lose the scroll position.
    const key = JSON.stringify(message.data);
    if (key !== drawn) document.body.replaceChildren(...view.draw(message.data));
    drawn = key;
    view.follow?.(message.data, message.line);
  });
  send({ kind: "ready" });
}
