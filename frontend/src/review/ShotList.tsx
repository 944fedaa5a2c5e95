import { useMemo } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import type { Ruling } from "../manifest";
import { Icon } from "../ui/Icon";
import { Listbox, type Section } from "../ui/Listbox";
import { needsReview, statuses, StatusSign } from "../ui/status";
import type { Judging } from "../verdicts/judging";
import { rulingName, verdictLooks } from "../verdicts/VerdictButtons";
import type { Verdicts } from "../verdicts/verdicts";
import { count, dotted, number, shotTitle, variantName } from "../wording";
import { componentOf, type Group, shotOf } from "./selection";
import { Thumbnail } from "./Thumbnail";

interface ShotListProps {
  groups: Group[];
  grid: boolean;
  /** Leaves room for a line on why each shot changed. */
  explained: boolean;
  selected: Entry | undefined;
  verdicts: Verdicts;
  judging: Judging;
  onSelect: (entry: Entry) => void;
  onChoose: (entry: Entry) => void;
}

/** The shots as a list or as a grid. */
export function ShotList({ groups, grid, explained, selected, verdicts, judging, onSelect, onChoose }: ShotListProps) {
  const sections = useMemo(() => groups.flatMap((group) => sectionsOf(group, !grid)), [groups, grid]);
  const choose = (entry: Entry, event: MouseEvent | KeyboardEvent) => {
    const marking = event.shiftKey || event.ctrlKey || event.metaKey || (event.target as Element).closest(".mark");
    if (marking && entry.token) judging.mark(entry, event.shiftKey);
    else onChoose(entry);
  };
  const nameOf = (entry: Entry) =>
    [shotTitle(shotOf(entry)), variantName(shotOf(entry)), statuses[entry.status].name.toLowerCase(), verdicts.of(entry)?.verdict].filter(Boolean).join(", ");
  const Cell = grid ? Card : Row;
  return (
    <Listbox
      key={grid}
      label="Shots"
      sections={sections}
      rowHeight={(grid ? 216 : 48) + (explained ? 14 : 0)}
      cellWidth={grid ? 340 : undefined}
      selected={selected}
      keyOf={(entry) => entry.key}
      nameOf={nameOf}
      describe={(entry) => remark(entry) ?? (dotted(entry.changedPixels > 0 && count(entry.changedPixels, "changed pixel"), entry.explanation) || undefined)}
      checked={(entry) => (entry.token && judging.marked.size > 0 ? judging.marked.has(entry) : undefined)}
      render={(entry) => <Cell entry={entry} ruling={verdicts.of(entry)} />}
      onSelect={onSelect}
      onChoose={choose}
    />
  );
}

function sectionsOf({ status, entries }: Group, byComponent: boolean): Section<Entry>[] {
  const sections: Section<Entry>[] = [{ heading: <>{statuses[status].name}<span>{number(entries.length)}</span></>, subheading: "", items: [] }];
  for (const entry of entries) {
    const subheading = byComponent ? componentOf(entry) : "";
    if (sections.at(-1)?.subheading !== subheading) sections.push({ subheading, items: [] });
    sections.at(-1)?.items.push(entry);
  }
  return sections;
}

interface CellProps {
  entry: Entry;
  ruling: Ruling | undefined;
}

/** An unchanged shot has no picture here: its image is fetched when it is opened, and no sooner. */
function Row({ entry, ruling }: CellProps) {
  const pictured = entry.status === "captured" || needsReview(entry.status);
  return (
    <>
      <Thumbnail shot={pictured ? shotOf(entry) : undefined} focus={entry.focus} aspect={2 / 3} minSpan={120} />
      <Caption entry={entry} ruling={ruling} detail={remark(entry) ?? variantName(shotOf(entry))} />
    </>
  );
}

function Card({ entry, ruling }: CellProps) {
  const { status, base, focus, error } = entry;
  const sides = status === "changed" || status === "pending" ? [base, entry.head] : [shotOf(entry)];
  const absent = status === "failed" || status === "skipped";
  return (
    <>
      <span class="pictures">
        {absent ? (
          <span class="absence" data-status={status}>{error || statuses[status].name}</span>
        ) : (
          sides.map((shot, side) => <Thumbnail key={side} shot={shot} focus={focus} aspect={0.42 * sides.length} minSpan={400 / sides.length} />)
        )}
      </span>
      <span class="caption">
        <Caption entry={entry} ruling={ruling} detail={dotted(componentOf(entry), variantName(shotOf(entry)), !absent && remark(entry))} />
      </span>
    </>
  );
}

function remark({ status, base, error }: Entry): string | undefined {
  return status === "renamed" && base ? `was ${shotTitle(base)}` : error;
}

function Caption({ entry, ruling, detail }: CellProps & { detail: string }) {
  const shot = shotOf(entry);
  return (
    <>
      <span class="lines" title={shotTitle(shot)}>
        <strong>{shot.name || shot.id}</strong>
        {entry.explanation && <small class="explanation" title={entry.explanation}>{entry.explanation}</small>}
        <span class="line">
          <small>{detail}</small>
          {entry.status === "changed" && entry.changedPixels > 0 && <small class="figure">{number(entry.changedPixels)} px</small>}
        </span>
      </span>
      {ruling && ruling.verdict !== "undone" ? (
        <span class="sign" data-verdict={ruling.verdict} title={rulingName(ruling)}><Icon name={verdictLooks[ruling.verdict].icon} /></span>
      ) : (
        entry.status !== "captured" && <StatusSign status={entry.status} />
      )}
      {entry.token && <span class="mark" title="Select"><Icon name="check" /></span>}
    </>
  );
}
