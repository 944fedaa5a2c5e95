import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { desktop, type Library, setTitle } from "../host";
import { messageOf } from "../problem";
import { Icon } from "../ui/Icon";
import { number } from "../wording";
import { ConnectionForm } from "./ConnectionForm";
import { Connections, Recents } from "./places";
import { attempt, busy, commands, editing, failure, leaveStart, storeName, waitingLink } from "./state";

export function Start() {
  const [library, setLibrary] = useState<Library>();
  const field = useRef<HTMLInputElement>(null);
  const load = () => desktop().Library().then(setLibrary, (error: unknown) => void (failure.value = messageOf(error)));
  const change = (command: () => Promise<void>) => void attempt(() => command().then(load));

  useLayoutEffect(() => {
    field.current?.focus();
    void load();
    addEventListener("keydown", navigate);
    return () => removeEventListener("keydown", navigate);
  }, []);
  const form = library && editing.value;
  useLayoutEffect(() => void (form || setTitle("Open a store")), [form]);

  const open = (event: SubmitEvent) => {
    event.preventDefault();
    const text = field.current?.value.trim();
    if (text) void attempt(() => desktop().Open(text));
  };

  return (
    <div class="start" aria-busy={busy.value}>
      <header>
        <h1>Open a store</h1>
        {storeName.value && <button type="button" class="button" onClick={leaveStart}><span>Back to {storeName.value}</span><kbd>Esc</kbd></button>}
      </header>
      <form class="start-open" onSubmit={open}>
        <label class="search">
          {busy.value ? <span class="spinner" /> : <Icon name="right" />}
          <input ref={field} data-stop aria-label="Link or location" placeholder="A viewer's link, s3://bucket/prefix or a folder" spellcheck={false} autocomplete="off" />
          <kbd aria-hidden="true">Enter</kbd>
        </label>
        <button type="button" class="button" onClick={commands.folder}><Icon name="folder" />Open folder…</button>
      </form>
      {failure.value && <p class="banner" data-status="failed" role="alert"><Icon name="alert" />{failure.value}</p>}
      {waitingLink.value && (
        <p class="banner" data-status="renamed" role="status">
          <Icon name="external" />
          <span>No connection is saved for <strong>{waitingLink.value.unmatched}</strong>. Choose or add the store that this link belongs to.</span>
        </p>
      )}
      {library && (
        <div class="start-lists">
          <Connections connections={library.connections ?? []} />
          <Recents recents={library.recents ?? []} clear={() => change(() => desktop().ClearRecents())} />
        </div>
      )}
      <section class="start-drop">
        <Icon name="side" />
        <div class="lines">
          <h2>Compare without a store</h2>
          <small>Drop two PNGs, or two folders of them, on this window.</small>
        </div>
        <button type="button" class="button" onClick={commands.images}>Two images…</button>
        <button type="button" class="button" onClick={commands.folders}>Two folders…</button>
      </section>
      {library && library.cacheBytes > 0 && (
        <footer>
          <small>Images from buckets take {number(Math.ceil(library.cacheBytes / 2 ** 20))} MB on this computer.</small>
          <button type="button" class="tool" onClick={() => change(() => desktop().ClearCache())}>Clear cache</button>
        </footer>
      )}
      {form && (
        <ConnectionForm
          connection={form.id ? form : { ...library.defaults, ...form }}
          profiles={library.profiles ?? []}
          onClose={() => {
            editing.value = undefined;
            void desktop().DiscardKeys();
            void load();
          }}
        />
      )}
    </div>
  );
}

/** The arrows go from the field through the connections and the recents. */
function navigate(event: KeyboardEvent): void {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") leaveStart();
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const stops = [...document.querySelectorAll<HTMLElement>("[data-stop]")];
  stops[Math.max(0, stops.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}
