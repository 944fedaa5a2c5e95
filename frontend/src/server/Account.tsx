import { useState } from "preact/hooks";
import { Dialog, Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { useDeed } from "../ui/states";
import { onlyReading, session, signingIn, signOut } from "./session";

function askToSignIn(): void {
  signingIn.value = "asked";
}

/** What a capture server adds to the top bar. */
export function ServerTools() {
  if (signingIn.value) return null;
  return (
    <>
      <Link class="tool" to={{ jobs: "all" }}>Jobs</Link>
      {session.value.name ? <Account /> : <button type="button" class="tool" onClick={askToSignIn}>Sign in</button>}
    </>
  );
}

function Account() {
  const [open, setOpen] = useState(false);
  const { busy, failure, run } = useDeed();
  const { name, admin, project } = session.value;
  const title = `Signed in as ${name}`;
  return (
    <>
      <button type="button" class="tool" aria-label={title} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name="person" />
        <span class="account-name">{name}</span>
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <div class="dialog-text">
            <p>This token is {admin ? "an admin's, for every project" : `for ${project}`}. Your verdicts carry its name.</p>
            {failure && <p class="banner" data-status="failed" role="alert">You were not signed out: {failure}.</p>}
            <p><button type="button" class="button" disabled={busy} onClick={() => run(signOut)}>Sign out</button></p>
          </div>
        </Dialog>
      )}
    </>
  );
}

/** Stands in for the controls that need a token of the repo. */
export function ReadOnly({ repo, deed }: { repo: string; deed: string }) {
  return (
    <div class="banner read-only" data-status="renamed" role="note">
      <span>{onlyReading(repo, deed)}</span>
      <button type="button" class="button" onClick={askToSignIn}>{session.value.name ? "Use another token" : "Sign in"}</button>
    </div>
  );
}
