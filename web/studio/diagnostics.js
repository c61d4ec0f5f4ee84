// Shows what is wrong with a text: the line, a caret under the fault, and a button for any suggestion.
import { element } from "../viewer/basics.js";

const MOST_SHOWN = 5;
const CONTEXT = 24;
const SEVERITIES = ["note", "warning", "error"];

/**
 * What comes before a span, the span, and what comes after.
 * @type {(text: string, span: Span) => string[]}
 */
export function cut(text, { offset, length }) {
  const bytes = new TextEncoder().encode(text);
  return [[0, offset], [offset, offset + length], [offset + length, bytes.length]]
    .map(([from, to]) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(from, to)));
}

/** @type {(list: HTMLElement, text: string, diagnostics: Diagnostic[], mend: (text: string) => void) => void} */
export function showDiagnostics(list, text, diagnostics, mend) {
  list.replaceChildren(...diagnostics.slice(0, MOST_SHOWN).map((diagnostic) => {
    const [before, fault, after] = cut(text, diagnostic);
    const lines = before.split("\n");
    const lead = lines[lines.length - 1].replaceAll("\t", " ").replace(new RegExp(`^.+(.{${CONTEXT}})$`, "s"), "…$1");
    const shown = fault.slice(0, 4 * CONTEXT);
    const { severity, message, suggestion } = diagnostic;
    const item = element("li", { className: SEVERITIES[severity] },
      element("p", {}, `${text.includes("\n") ? `Line ${lines.length}: ` : ""}${message}`),
      element("pre", {}, lead, element("mark", {}, shown), after.split("\n")[0].slice(0, CONTEXT),
        element("span", { ariaHidden: "true" }, `\n${" ".repeat([...lead].length)}${"^".repeat([...shown].length || 1)}`)));
    if (suggestion) {
      item.append(element("button", { type: "button", onclick: () => mend(before + suggestion + after) }, `Use ${suggestion}`));
    }
    return item;
  }));
  if (diagnostics.length > MOST_SHOWN) list.append(element("li", {}, `and ${diagnostics.length - MOST_SHOWN} more`));
}
