export {};

declare global {
  /** A finding of the checker. */
  interface Finding {
    severity: "error" | "warning";
    message: string;
    help: string | null;
    /** Counted from 1, in characters. */
    line?: number;
    column?: number;
    length?: number;
    /** Within a folder. */
    file?: string;
  }

  /** CodeMirror, or a text area. */
  interface Editor {
    load(text: string, extension: string): void;
    mark(findings: Finding[]): void;
    reveal(line: number): void;
  }

  type MakeEditor = (holder: HTMLElement, vocabulary: string[], onEdit: (text: string) => void) => Editor;
}
