import { useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";

/** Text to paste elsewhere, such as a command. */
export function Copyable({ text, command }: { text: string; command?: boolean }) {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page served over plain HTTP has no clipboard API. Failing this too, the text is left selected.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      if (!document.execCommand("copy")) return;
    }
    setCopied(text);
  };
  return (
    <div class="copyable">
      <pre ref={block} class={command ? "command" : undefined} tabIndex={0}>{text}</pre>
      <button type="button" class="tool" onClick={copy}>
        <Icon name={copied === text ? "check" : "copy"} />
        <span aria-live="polite">{copied === text ? "Copied" : "Copy"}</span>
      </button>
    </div>
  );
}
