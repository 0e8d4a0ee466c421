// The editor, on CodeMirror. The build script bundles it.

import { autocompletion, snippetCompletion } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { wast } from "@codemirror/lang-wast";
import { HighlightStyle, LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: [tags.keyword, tags.function(tags.variableName)], color: "var(--accent)" },
  { tag: [tags.number, tags.bool, tags.null], color: "light-dark(#a34d00, #ffb86b)" },
  { tag: [tags.string, tags.regexp], color: "light-dark(#0a7047, #7ddba3)" },
  { tag: [tags.atom, tags.typeName], color: "light-dark(#8a2bb8, #dca8ff)" },
]);

class Label extends GutterMarker {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return document.createTextNode(this.text);
  }
}

/** A program knows its lines by other numbers than its file: from 0, and without blank lines and comments. */
const STATEMENT_NUMBERS = gutter({
  class: "statement-numbers",
  lineMarkerChange: (update) => update.docChanged,
  lineMarker({ state: { doc } }, { from }) {
    const isStatement = [...doc.iterLines(1, doc.lineAt(from).number + 1)].map((line) => !/^\s*(\/\/|$)/.test(line));
    return isStatement.pop() ? new Label(`#${isStatement.filter(Boolean).length}`) : null;
  },
});

/**
 * A game's own language: its words, numbers, and comments after `//`.
 * @param {string[]} usages Such as `Copy(from, to)`.
 */
function ownLanguage(usages) {
  const names = usages.map((usage) => usage.split("(")[0]);
  const language = StreamLanguage.define({
    languageData: { commentTokens: { line: "//" } },
    token(stream) {
      if (stream.match(/^\/\/.*/)) return "comment";
      if (stream.match(/^-?\d+/)) return "number";
      if (!stream.match(/^[a-z]+/i)) return (stream.next(), null);
      const word = stream.current().toLowerCase();
      return names.every((name) => name.toLowerCase() !== word) ? null : word.length === 1 ? "atom" : "keyword";
    },
  });
  const options = usages.map((usage, index) => {
    const template = usage.replace(", ...", "").replace(/(?<=\(|, )\w+/g, (operand, at) => `#{${at}:${operand}}`);
    return snippetCompletion(template, { label: names[index], detail: usage.slice(names[index].length) });
  });
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const autocomplete = (context) => {
    const word = context.matchBefore(/[a-z]+/i);
    if (context.matchBefore(/\/\/.*/) || !(word || context.explicit)) return null;
    return { from: word?.from ?? context.pos, options };
  };
  return new LanguageSupport(language, [language.data.of({ autocomplete }), STATEMENT_NUMBERS]);
}

/** @type {MakeEditor} */
export function makeEditor(parent, vocabulary, onEdit) {
  const view = new EditorView({ parent });
  /** @param {number} number */
  const lineAt = (number) => view.state.doc.line(Math.min(number, view.state.doc.lines));
  return {
    load(doc, extension) {
      const language = vocabulary.length > 0 ? ownLanguage(vocabulary) : extension === "wat" ? wast() : extension.endsWith("js") ? javascript() : [];
      const extensions = [
        basicSetup,
        // Enter then begins a line, unless a completion has been chosen with the arrows.
        autocompletion({ selectOnOpen: false }),
        language,
        keymap.of([indentWithTab]),
        lintGutter(),
        syntaxHighlighting(COLOURS),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Source" }),
        EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
      ];
      view.setState(EditorState.create({ doc, extensions }));
    },
    mark(findings) {
      const marks = findings.flatMap(({ severity, message, help, line, column = 1, length = 0 }) => {
        if (!line) return [];
        // The checker counts characters, and CodeMirror UTF-16 units.
        const { from: start, text } = lineAt(line);
        const [from, to] = [column - 1, column - 1 + length].map((count) => start + [...text].slice(0, count).join("").length);
        return [{ from, to, severity, message: help ? `${message}\n${help}` : message }];
      });
      view.dispatch(setDiagnostics(view.state, marks));
    },
    reveal(line) {
      view.dispatch({ selection: { anchor: lineAt(line).from, head: lineAt(line).to }, scrollIntoView: true });
      view.focus();
    },
  };
}
