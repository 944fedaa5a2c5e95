import { useState } from "preact/hooks";
import type { Shot, Status } from "../manifest";
import { Thumbnail } from "../review/Thumbnail";
import { Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { StatusBadge } from "../ui/status";
import { ago, count, dotted, number, shortCommit } from "../wording";
import { buildLink, comparisonLink, type Place } from "./links";
import type { Change, Exclusion, Trail } from "./protocol";

/** Each frame fetches an image. */
const framesPerPress = 20;

const kinds: Record<Change["kind"], [name: string, tone: Status]> = {
  first: ["Oldest", "unchanged"],
  added: ["Added", "added"],
  changed: ["Changed", "changed"],
  environment: ["Environment", "renamed"],
  varied: ["Varied", "changed"],
  removed: ["Removed", "removed"],
  failed: ["Failed", "failed"],
  recovered: ["Recovered", "added"],
};

export type ShotsByBuild = Map<string, Shot | undefined>;

export function exclusions(all: Exclusion[]): string {
  return all.map(({ reason, builds }) => `${count(builds, "build")} ${reason}`).join("; ");
}

export function FramePicture({ shot }: { shot: Shot | undefined }) {
  return <Thumbnail shot={shot?.imageKeys && shot} focus={undefined} aspect={0.625} minSpan={160} />;
}

export function Filmstrip({ place, trail: { changes, leftOut }, shots }: { place: Place; trail: Trail; shots: ShotsByBuild }) {
  const [limit, setLimit] = useState(framesPerPress);
  const [picked, setPicked] = useState<string[]>([]);
  const toggle = (build: string) => setPicked(picked.includes(build) ? picked.filter((other) => other !== build) : [...picked.slice(-1), build]);
  const [head, base] = changes.filter(({ build }) => picked.includes(build));
  const rest = changes.length - limit;
  return (
    <section class="card" aria-label="Changes">
      <div class="row card-title">
        <h2>Changes <small>newest first</small></h2>
        {base && head ? (
          <Link class="button primary" to={comparisonLink(place, base.build, head.build)}><span>Compare {nameOf(base)} with {nameOf(head)}</span><Icon name="right" /></Link>
        ) : changes.length > 1 && <small>Tick {head ? "another" : "two"} to compare</small>}
      </div>
      {changes.length === 0 && <p class="no-match">No build shows this shot at a commit.</p>}
      <ol class="filmstrip">
        {changes.slice(0, limit).map((change) => (
          <ChangeFrame key={change.build} place={place} change={change} shot={shots.get(change.build)} picked={picked.includes(change.build)} onPick={() => toggle(change.build)} />
        ))}
      </ol>
      {leftOut.length > 0 && <p class="remark">Left out: {exclusions(leftOut)}.</p>}
      {rest > 0 && <button type="button" class="row more" onClick={() => setLimit(limit + framesPerPress)}>Show {number(Math.min(rest, framesPerPress))} more</button>}
    </section>
  );
}

function nameOf({ commit, label, build }: Change): string {
  return shortCommit(commit) || label || build;
}

interface ChangeFrameProps {
  place: Place;
  change: Change;
  shot: Shot | undefined;
  picked: boolean;
  onPick: () => void;
}

function ChangeFrame({ place, change, shot, picked, onPick }: ChangeFrameProps) {
  const { kind, base, build, subject, author, createdAt, error, environment = [] } = change;
  const [name, tone] = kinds[kind];
  const note = error?.trim().split("\n")[0] ?? environment.map((part) => `${part.name} ${part.base} → ${part.head}`).join("; ");
  return (
    <li class="frame" data-picked={picked}>
      <Link to={base && kind !== "recovered" ? comparisonLink(place, base, build) : buildLink(place, build)}>
        <FramePicture shot={shot} />
        <span class="lines">
          <span class="line"><StatusBadge status={tone}>{name}</StatusBadge><strong>{nameOf(change)}</strong></span>
          {subject && <span class="subject" title={subject}>{subject}</span>}
          <small>{dotted(ago(createdAt), author)}</small>
        </span>
        {note && <small class="frame-note" title={note}>{note}</small>}
      </Link>
      {change.pixelHash && <label class="pick"><input type="checkbox" aria-label={`Pick ${nameOf(change)}, ${name.toLowerCase()}`} checked={picked} onChange={onPick} /></label>}
    </li>
  );
}
