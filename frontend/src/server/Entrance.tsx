import { useEffect } from "preact/hooks";
import { hostedURL } from "../shot/live";
import { Frame } from "../ui/Frame";
import { Loading, Notice } from "../ui/states";
import { session } from "./session";
import { SignIn } from "./SignIn";

/** Where the server sends a browser that opens a hosted build before signing in. */
export function Entrance({ path }: { path: string }) {
  const url = hostedURL(path);
  const admitted = session.value.name !== "";
  useEffect(() => void (url && admitted && location.replace(url)), [url, admitted]);
  if (!url) return <Frame><Notice title="This is not a hosted build's link" detail={path} advice="Open the build from its job." /></Frame>;
  return admitted ? <Frame><Loading>Opening the build</Loading></Frame> : <SignIn reason="needed" />;
}
