import type { ComponentChildren } from "preact";
import type { Cause, Entry } from "../engine/protocol";
import type { Comparison } from "../review/comparison";
import { Icon } from "../ui/Icon";
import { useLoad } from "../ui/states";
import { number } from "../wording";
import type { Pointing } from "./pointing";

interface CausesProps {
  comparison: Comparison;
  entry: Entry;
  pointing: Pointing;
  /** Stands beside the causes. */
  children: ComponentChildren;
}

/** Why the open shot changed. Its height is fixed, so the pictures do not move when the causes arrive. */
export function Causes({ comparison, entry, pointing, children }: CausesProps) {
  const pending = entry.status === "pending";
  const { value } = useLoad(`${pending} ${entry.key}`, async () => (entry.explanation ? comparison.causes(entry) : undefined));
  if (!entry.explanation && !(pending && entry.recordKeys)) return null;
  return (
    <div class="why">
      <div class="causes">
        {!value && <p>{entry.explanation ?? "Looking for causes"}</p>}
        {value?.doubt && <p class="doubt" role="note"><Icon name="alert" /><span title={value.doubt}>{value.doubt}</span></p>}
        {value?.causes[0] && <ol aria-label="Causes">{value.causes.map((cause, index) => <Item key={index} cause={cause} pointing={pointing} />)}</ol>}
      </div>
      {children}
    </div>
  );
}

function Item({ cause, pointing }: { cause: Cause; pointing: Pointing }) {
  const { hovered, focused } = pointing;
  const focus = () => {
    // The keys take over from a mouse that rests on another cause.
    hovered.value = undefined;
    focused.value = cause;
  };
  return (
    <li>
      <button
        type="button"
        onPointerEnter={() => (hovered.value = cause)}
        onPointerLeave={() => (hovered.value = undefined)}
        onFocus={focus}
        onBlur={() => (focused.value = undefined)}
        onClick={({ currentTarget }) => {
          // Safari does not focus a button that is pressed.
          currentTarget.focus();
          pointing.visit?.(cause);
        }}
      >
        <code>{cause.element}</code>: {cause.change}
        {cause.count > 1 && <small> ×{number(cause.count)}</small>}
      </button>
    </li>
  );
}
