import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import type { BuildInfo } from "../manifest";
import type { Inspection } from "../review/inspection";
import { shortcuts, tooltip, useShortcuts } from "../shortcuts";
import { StoredLink } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { useDeed } from "../ui/states";
import { shortCommit } from "../wording";
import { downloadDiff, downloadImage } from "./download";
import { liveURL } from "./live";

interface ShotMenuProps {
  builds: { base: BuildInfo; head: BuildInfo };
  entry: Entry;
  inspection: Inspection | undefined;
}

/** The ways out of the viewer: the live subject, the commits and the files. */
export function ShotMenu(props: ShotMenuProps) {
  const [open, setOpen] = useState(false);
  const menu = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  useShortcuts({ share: () => setOpen(!open) });
  useLayoutEffect(() => {
    if (!open) return undefined;
    menu.current?.querySelector<HTMLElement>(".menu :is(a, button)")?.focus();
    const controller = new AbortController();
    const closeIfOutside = ({ target }: Event) => void (menu.current?.contains(target as Node) || setOpen(false));
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, closeIfOutside, { signal: controller.signal });
    return () => controller.abort();
  }, [open]);
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  const steer = (event: KeyboardEvent) => {
    if (!open || !["Escape", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return close();
    const items = [...(menu.current?.querySelectorAll<HTMLElement>(".menu :is(a, button)") ?? [])];
    const at = items.indexOf(event.target as HTMLElement);
    items.at((event.key === "ArrowDown" ? at + 1 : Math.max(0, at) - 1) % items.length)?.focus();
  };
  return (
    <div ref={menu} class="shot-menu" onKeyDown={steer}>
      <button ref={button} type="button" class="tool" title={tooltip("share")} aria-label={shortcuts.share.help} aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="more" />
      </button>
      {open && <Items {...props} onSaved={close} />}
    </div>
  );
}

function Items({ builds, entry, inspection, onSaved }: ShotMenuProps & { onSaved: () => void }) {
  const state = useDeed();
  const download = (label: string, save: () => Promise<void>) => (
    <button key={label} type="button" onClick={() => state.run(() => save().then(onSaved))}>Download the {label}<Icon name="download" /></button>
  );
  const sides = builds.base.id === builds.head.id ? (["head"] as const) : (["head", "base"] as const);
  const links = sides.flatMap((side) => {
    const build = builds[side];
    // A shot that is unchanged is listed with its head alone.
    const shot = entry[side] ?? (entry.status === "unchanged" ? entry.head : undefined);
    return [
      { url: shot && liveURL(build, shot.id), label: `Live ${build.source === "storybook" ? "story" : "page"} in the ${side}` },
      { url: build.commit && build.commitUrl, label: `Commit ${shortCommit(build.commit)} of the ${side}` },
    ].filter(({ url }) => url);
  });
  const files = [
    ...sides.filter((side) => entry[side]?.imageKeys).map((side) => download(side, () => downloadImage(entry, side))),
    ...(inspection?.difference ? [download("diff", () => downloadDiff(entry, inspection))] : []),
  ];
  return (
    <div class="menu" role="group" aria-label={shortcuts.share.help} aria-busy={state.busy}>
      {links.map(({ url, label }) => <StoredLink key={label} url={url}>{label}</StoredLink>)}
      {links.length > 0 && files.length > 0 && <hr />}
      {files}
      {links.length + files.length === 0 && <small>This shot has no links or files.</small>}
      {state.busy && <small role="status">Preparing the file</small>}
      {state.failure && <small role="alert">The file was not saved: {state.failure}</small>}
    </div>
  );
}
