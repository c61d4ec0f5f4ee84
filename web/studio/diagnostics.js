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

/**
 * A modifier's suggestion has its colon, though the fault ends before it. The fault may also run on into
 * the capitals of an argument, as in "[tranformR90".
 * @type {(fault: string, after: string, suggestion: string) => string}
 */
function withModifier(fault, after, suggestion) {
  if (suggestion.endsWith(":")) return suggestion + after.replace(/^:/, "");
  return suggestion + (fault.match(/[a-z]([A-Z]+)$/)?.[1] ?? "") + after;
}

/** @type {(list: HTMLElement, text: string, diagnostics: Diagnostic[], mend: (text: string) => void) => void} */
export function showDiagnostics(list, text, diagnostics, mend) {
  list.replaceChildren(...diagnostics.slice(0, MOST_SHOWN).map((diagnostic) => {
    const [before, fault, after] = cut(text, diagnostic);
    const lines = before.split("\n");
    const lead = lines[lines.length - 1].replaceAll("\t", " ").replace(new RegExp(`^.+(.{${CONTEXT}})$`, "s"), "…$1");
    const shown = fault.slice(0, 4 * CONTEXT);
    const { severity, code, message, suggestion } = diagnostic;
    const item = element("li", { className: SEVERITIES[severity] },
      element("p", {}, `${text.includes("\n") ? `Line ${lines.length}: ` : ""}${message}`),
      element("pre", {}, lead, element("mark", {}, shown), after.split("\n")[0].slice(0, CONTEXT),
        element("span", { ariaHidden: "true" }, `\n${" ".repeat([...lead].length)}${"^".repeat([...shown].length || 1)}`)));
    if (suggestion) {
      const rest = code === "unknown-modifier" ? withModifier(fault, after, suggestion) : suggestion + after;
      item.append(element("button", { type: "button", onclick: () => mend(before + rest) }, `Use ${suggestion}`));
    }
    return item;
  }));
  if (diagnostics.length > MOST_SHOWN) list.append(element("li", {}, `and ${diagnostics.length - MOST_SHOWN} more`));
}
