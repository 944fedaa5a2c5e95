import { useLayoutEffect, useState } from "preact/hooks";
import { type Connection, desktop, type KeySource, setTitle } from "../host";
import { messageOf } from "../problem";
import { Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { isBucket } from "./places";
import { enter, storeName } from "./state";

const signIns = { default: "Environment", profile: "AWS profile", keys: "Access keys" };
const keySources: Record<KeySource, string> = { clipboard: "Clipboard", file: "File…", environment: "Environment" };

interface FormProps {
  connection: Partial<Connection>;
  profiles: string[];
  onClose: () => void;
}

/** It has no field for a key: Go reads those from their source, and answers with a hint. */
export function ConnectionForm({ connection, profiles, onClose }: FormProps) {
  const [draft, setDraft] = useState<Connection>({ location: "", ...connection });
  const [kind, setKind] = useState<"bucket" | "folder">(!connection.location || isBucket(connection.location) ? "bucket" : "folder");
  const [signIn, setSignIn] = useState<keyof typeof signIns>(connection.keychain ? "keys" : connection.profile ? "profile" : "default");
  const [hint, setHint] = useState("");
  const [error, setError] = useState("");
  const [busy, setBusy] = useState<"saving" | "asking">();
  const set = (change: Partial<Connection>) => setDraft((current) => ({ ...current, ...change }));
  const choices = [...new Set([connection.profile ?? [], profiles].flat())];
  const profile = draft.profile ?? choices[0] ?? "";
  const title = connection.id ? "Edit connection" : "New connection";
  useLayoutEffect(() => setTitle(title), [title]);

  async function run(command: () => Promise<void>, work: typeof busy = "asking") {
    if (busy) return;
    setBusy(work);
    setError("");
    await command().catch((failure: unknown) => setError(messageOf(failure)));
    setBusy(undefined);
  }

  const save = (event: SubmitEvent) => {
    event.preventDefault();
    void run(async () => {
      const bucket = kind === "bucket";
      if (bucket && signIn === "profile" && !profile) throw new Error("There is no AWS profile to sign in with.");
      const location = bucket && !draft.location.includes(":") ? `s3://${draft.location.trim()}` : draft.location;
      enter(await desktop().SaveConnection({ ...draft, location, profile: bucket && signIn === "profile" ? profile : "", keychain: bucket && signIn === "keys" }));
    }, "saving");
  };
  const remove = (id: string) => run(async () => {
    storeName.value = (await desktop().RemoveConnection(id)).name;
    if (!(await desktop().Library()).connections?.some((saved) => saved.id === id)) onClose();
  });
  const importKeys = (from: KeySource) => run(async () => setHint((await desktop().ImportKeys(from)) || hint));
  const chooseFolder = () => run(async () => set({ location: (await desktop().ChooseFolder("Choose a project or a store")) || draft.location }));

  const field = (name: "name" | "location" | "endpoint" | "region" | "viewer", label: string, placeholder: string) => (
    <label class="connection-field">
      {label}
      <input
        value={draft[name] ?? ""}
        placeholder={placeholder}
        required={name === "location"}
        autofocus={name === "location"}
        spellcheck={false}
        onInput={(event) => set({ [name]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <Dialog title={title} onClose={onClose}>
      <form class="connection" onSubmit={save}>
        <Choice label="Kind of store" options={{ bucket: "Bucket", folder: "Folder" }} value={kind} onChange={setKind} />
        <div class="connection-row">
          {field("location", "Location", kind === "bucket" ? "s3://bucket/prefix" : "A project, or the store inside it")}
          {kind === "folder" && <button type="button" class="button" onClick={chooseFolder}>Choose…</button>}
          {field("name", "Name", "Optional")}
        </div>
        {kind === "bucket" && (
          <>
            <div class="connection-row">
              {field("endpoint", "Endpoint", "Amazon S3")}
              {field("region", "Region", "Automatic")}
            </div>
            <label class="connection-check">
              <input type="checkbox" checked={draft.pathStyle ?? false} onChange={(event) => set({ pathStyle: event.currentTarget.checked })} />
              Always put the bucket's name in the path
            </label>
            <fieldset>
              <legend>Sign in with</legend>
              <Choice label="Sign in with" options={signIns} value={signIn} onChange={setSignIn} />
              {signIn === "default" && <small>Uses the AWS variables that the app was started with, or else your default profile.</small>}
              {signIn === "profile" && choices.length === 0 && <small>No profile was found. Make one with <code>aws configure</code>.</small>}
              {signIn === "profile" && choices.length > 0 && (
                <div class="connection-select">
                  <select aria-label="Profile" value={profile} onChange={(event) => set({ profile: event.currentTarget.value })}>
                    {choices.map((name) => <option key={name}>{name}</option>)}
                  </select>
                  <Icon name="down" />
                </div>
              )}
              {signIn === "keys" && (
                <>
                  <div class="connection-keys">
                    <span>Import from</span>
                    {(Object.keys(keySources) as KeySource[]).map((from) => (
                      <button key={from} type="button" class="button" onClick={() => importKeys(from)}>{keySources[from]}</button>
                    ))}
                  </div>
                  <small role="status" data-ready={Boolean(hint || connection.keychain)}>
                    {hint ? `The key ${hint} is ready, and will be kept in your system's keychain.`
                      : connection.keychain ? "Keys are in your system's keychain. Import others to replace them."
                      : "Copy both AWS_… variables, or choose the CSV or JSON file from your provider. Keys are kept only in your system's keychain."}
                  </small>
                </>
              )}
            </fieldset>
          </>
        )}
        {field("viewer", "Published viewer, whose links open in this connection", "Optional, such as https://shots.example.com")}
        {error && <p class="banner" data-status="failed" role="alert"><Icon name="alert" />{error}</p>}
        <footer>
          {connection.id && <button type="button" class="button" onClick={() => remove(connection.id ?? "")}>Remove…</button>}
          <button class="button primary" aria-busy={busy === "saving"}>{busy === "saving" && <span class="spinner" />}Save and open</button>
        </footer>
      </form>
    </Dialog>
  );
}

function Choice<T extends string>({ label, options, value, onChange }: { label: string; options: Record<T, string>; value: T; onChange: (value: T) => void }) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} type="button" class="tool" aria-pressed={option === value} onClick={() => onChange(option)}>{options[option]}</button>
      ))}
    </div>
  );
}
