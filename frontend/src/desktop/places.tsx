// The start screen's two lists.
import type { ComponentChildren } from "preact";
import { type Connection, desktop, type Place } from "../host";
import { parseRoute } from "../route";
import { Icon, type IconName } from "../ui/Icon";
import { ago, dotted } from "../wording";
import { attempt, commands, editing } from "./state";

export function isBucket(location = ""): boolean {
  return location.startsWith("s3://");
}

export function Connections({ connections }: { connections: Connection[] }) {
  return (
    <section class="card">
      <header class="row card-title">
        <h2>Connections</h2>
        <button type="button" class="tool" onClick={commands.connect}><Icon name="plus" />New</button>
      </header>
      {connections.map((store) => (
        <PlaceRow key={store.id} place={{ store }} {...describe({ store })}>
          <button type="button" class="tool" aria-label={`Edit ${store.name}`} onClick={() => (editing.value = store)}>Edit</button>
        </PlaceRow>
      ))}
      {connections.length === 0 && <p class="start-empty">Save a private bucket or a folder, and links to its viewer open here.</p>}
    </section>
  );
}

export function Recents({ recents, clear }: { recents: Place[]; clear: () => void }) {
  return (
    <section class="card">
      <header class="row card-title">
        <h2>Recent</h2>
        {recents.length > 0 && <button type="button" class="tool" aria-label="Clear recents" onClick={clear}>Clear</button>}
      </header>
      {recents.map((place) => <PlaceRow key={JSON.stringify(place)} place={place} {...describe(place)} />)}
      {recents.length === 0 && <p class="start-empty">Stores and comparisons that you open are listed here.</p>}
    </section>
  );
}

interface Description {
  icon: IconName;
  title: string;
  detail: string;
}

function PlaceRow({ place, icon, title, detail, children }: Description & { place: Place; children?: ComponentChildren }) {
  return (
    <div class="place">
      <button type="button" class="row" data-stop title={`${title}\n${detail}`} onClick={() => attempt(() => desktop().OpenPlace(place))}>
        <Icon name={icon} />
        <span class="lines"><strong>{title}</strong><small>{detail}</small></span>
        {place.time && <small>{ago(place.time)}</small>}
      </button>
      {children}
    </div>
  );
}

function describe({ store, query, base = "", head = "" }: Place): Description {
  if (!store) return { icon: "image", title: `${fileName(base)} → ${fileName(head)}`, detail: `${base} → ${head}` };
  if (query) {
    const { r, project, a, b } = parseRoute(query);
    return { icon: "side", title: `${a} → ${b}`, detail: dotted(r, project, store.name) };
  }
  return {
    icon: isBucket(store.location) ? "bucket" : "folder",
    title: store.name ?? store.location,
    detail: dotted(store.location, store.endpoint?.replace(/^https?:\/\//, ""), store.profile && `profile ${store.profile}`),
  };
}

function fileName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}
