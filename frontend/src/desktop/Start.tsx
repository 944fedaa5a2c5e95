import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { assetURL, type Connection, desktop, setTitle } from "../host";
import { messageOf } from "../problem";
import { go } from "../route";
import { Icon } from "../ui/Icon";
import { useLoad } from "../ui/states";

/** The store that the desktop app has open, or nothing while the start screen is shown. */
export const storeLocation = signal("");

export function Start() {
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  const stillOpen = useLoad("opening", () => desktop().Opening()).value?.location;
  const locationField = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    locationField.current?.focus();
    setTitle("Open a store");
  }, []);

  async function open(choose: () => Promise<Connection>) {
    setBusy(true);
    setError("");
    try {
      const connection = await choose();
      if (!connection.location) return;
      await desktop().Open(connection);
      go({});
      storeLocation.value = (await desktop().Opening()).location;
    } catch (failure) {
      setError(messageOf(failure));
    } finally {
      setBusy(false);
    }
  }

  const openFolder = () => open(async () => ({ location: await desktop().ChooseFolder(), endpoint: "", region: "" }));
  const openBucket = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: keyof Connection) => (form.get(name) as string).trim();
    void open(async () => ({ location: field("location"), endpoint: field("endpoint"), region: field("region") }));
  };

  return (
    <div class="start">
      <img src={assetURL("icon.svg")} alt="" />
      <h1>Open a store</h1>
      <p>Compare any two builds that Onionskin has captured.</p>
      <section class="card">
        <h2>A folder</h2>
        <p>A project, or the <code>.onionskin</code> folder inside it.</p>
        <button type="button" class="button" disabled={busy} onClick={openFolder}><Icon name="folder" />Choose a folder…</button>
      </section>
      <form class="card" onSubmit={openBucket}>
        <h2>A bucket</h2>
        <p>Credentials come from your environment or your AWS profile.</p>
        <label class="field wide">Location<input ref={locationField} name="location" required placeholder="s3://bucket/prefix" spellcheck={false} /></label>
        <label class="field">Endpoint<input name="endpoint" placeholder="Default" spellcheck={false} /></label>
        <label class="field">Region<input name="region" placeholder="Automatic" spellcheck={false} /></label>
        <button class="button primary" disabled={busy}>{busy ? "Opening…" : "Open bucket"}</button>
      </form>
      {error && <p class="banner" data-status="failed" role="alert"><Icon name="alert" />{error}</p>}
      {stillOpen && <button type="button" class="button" onClick={() => (storeLocation.value = stillOpen)}><span>Back to {stillOpen}</span></button>}
    </div>
  );
}
