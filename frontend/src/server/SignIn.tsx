import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { setTitle } from "../host";
import { Copyable } from "../ui/Copyable";
import { Frame } from "../ui/Frame";
import { Notice, useDeed } from "../ui/states";
import { signIn, signingIn } from "./session";

const reasons = {
  needed: "This page needs a token.",
  ended: "Your token was revoked, or you signed out.",
  link: "The link's token is not known, or has been revoked.",
  asked: "Your verdicts will carry the token's name.",
};

export function SignIn({ reason }: { reason: keyof typeof reasons }) {
  const field = useRef<HTMLInputElement>(null);
  const { busy, failure, run } = useDeed();
  useEffect(() => setTitle("Sign in"), []);
  useLayoutEffect(() => field.current?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => signIn(field.current?.value ?? ""));
  };
  return (
    <Frame>
      <Notice icon="person" title="Sign in" advice={reasons[reason]}>
        <form class="sign-in" onSubmit={submit}>
          <input ref={field} type="password" aria-label="Token" placeholder="Token" autocomplete="current-password" required />
          <button type="submit" class="button primary" disabled={busy}>Sign in</button>
          {reason === "asked" && <button type="button" class="button" onClick={() => (signingIn.value = undefined)}>Cancel</button>}
        </form>
        {failure && <p class="banner" data-status="failed" role="alert">You were not signed in: {failure}.</p>}
        <small>The server's admin can make you one:</small>
        <Copyable command text={`onionskin tokens create NAME --repo REPO --server ${location.origin}`} />
      </Notice>
    </Frame>
  );
}
