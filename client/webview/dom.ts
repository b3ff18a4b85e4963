export function part<T extends Element>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${id}`);
}

export type Content = Node | string;

/** A string becomes a text node, so a user's text is never read as markup. */
export function element(tag: keyof HTMLElementTagNameMap, className: string, ...content: Content[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

export function button(className: string, onClick: () => void, ...content: Content[]): HTMLElement {
  const made = element('button', className, ...content);
  made.addEventListener('click', onClick);
  return made;
}

/** Replaces an element's content. If one of its buttons had the focus, the button in the same place gets it. */
export function refill(parent: HTMLElement, content: readonly Content[]): void {
  const buttons = (): HTMLElement[] => [...parent.querySelectorAll('button')];
  const position = buttons().findIndex((each) => each === document.activeElement);
  parent.replaceChildren(...content);
  if (position !== -1 && document.hasFocus()) (buttons()[position] ?? parent).focus({ preventScroll: true });
}

export const fileNameOf = (uri: string): string => decodeURIComponent(uri.slice(uri.lastIndexOf('/') + 1));

/** A file's path within a folder, or else its name. Both are URIs. */
export function pathWithin(folder: string | undefined, uri: string): string {
  const isWithin = folder !== undefined && uri.startsWith(`${folder}/`);
  return isWithin ? decodeURIComponent(uri.slice(folder.length + 1)) : fileNameOf(uri);
}
