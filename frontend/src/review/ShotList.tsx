import { useMemo, useState } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import { adjust, route } from "../route";
import { objectURL } from "../store";
import { Search } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Listbox } from "../ui/Listbox";
import { needsReview, statuses, StatusSign } from "../ui/status";
import { dotted, number, shotTitle, variantName } from "../wording";
import { pixelsOf } from "./inspection";
import { type Group, shotOf } from "./selection";

interface ShotListProps {
  /** Every group that the search leaves, and those of them that the status filter leaves. */
  groups: Group[];
  shown: Group[];
  selected: Entry | undefined;
  onSelect: (entry: Entry) => void;
  onChoose: (entry: Entry) => void;
}

/** A thumbnail is the whole image, so one larger than this would cost more than it tells. */
const thumbnailPixels = 12_000_000;

export function ShotList({ groups, shown, selected, onSelect, onChoose }: ShotListProps) {
  const { q, show } = route.value;
  const sections = useMemo(
    () => shown.map(({ status, entries }) => ({ heading: <>{statuses[status].name}<span>{number(entries.length)}</span></>, items: entries })),
    [shown],
  );
  return (
    <>
      <div class="filters">
        <Search main label="Filter shots" value={q} onChange={(text) => adjust({ q: text })} />
        <div class="chips" role="group" aria-label="Show one status">
          {groups.map(({ status, entries }) => (
            <button key={status} type="button" class="badge" data-status={status} aria-pressed={show === status} onClick={() => adjust({ show: show === status ? undefined : status })}>
              {number(entries.length)} {status}
            </button>
          ))}
        </div>
      </div>
      {shown.length === 0 && (q || show) && (
        <p class="no-match">
          No shot matches.
          <button type="button" class="button" onClick={() => adjust({ q: undefined, show: undefined })}>Clear the filter</button>
        </p>
      )}
      <Listbox
        label="Shots"
        sections={sections}
        rowHeight={52}
        selected={selected}
        keyOf={(entry) => entry.key}
        nameOf={(entry) => [shotTitle(shotOf(entry)), variantName(shotOf(entry)), statuses[entry.status].name.toLowerCase()].filter(Boolean).join(", ")}
        render={(entry) => <ShotRow entry={entry} />}
        onSelect={onSelect}
        onChoose={onChoose}
      />
    </>
  );
}

function ShotRow({ entry }: { entry: Entry }) {
  const shot = shotOf(entry);
  return (
    <>
      <Thumbnail entry={entry} />
      <span class="lines" title={shotTitle(shot)}>
        <span class="line">
          <strong>{shot.name || shot.id}</strong>
          {entry.status === "changed" && entry.changedPixels > 0 && <small class="figure">{number(entry.changedPixels)} px</small>}
        </span>
        <small>{dotted(shot.group !== "/" && shot.group, variantName(shot))}</small>
      </span>
      <StatusSign status={entry.status} />
    </>
  );
}

/** Only shots that need a look have a picture: an unchanged image is fetched when it is opened, and no sooner. */
function Thumbnail({ entry }: { entry: Entry }) {
  const [failures, setFailures] = useState(0);
  const shot = shotOf(entry);
  const key = shot.imageKeys?.[failures];
  const wanted = key && needsReview(entry.status) && pixelsOf(shot) <= thumbnailPixels;
  return (
    <span class="thumbnail">
      {wanted ? <img src={objectURL(key)} alt="" loading="lazy" decoding="async" onError={() => setFailures(failures + 1)} /> : <Icon name="image" />}
    </span>
  );
}
