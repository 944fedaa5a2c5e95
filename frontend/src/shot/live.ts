import { host } from "../host";
import type { BuildInfo } from "../manifest";

function parse(text: string, base?: string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/** A link into a build that this server hosts. It serves nothing there, but redirects to the build's own origin. */
export function hostedURL(link: string): string | undefined {
  const url = parse(link, location.origin);
  return host === "server" && url?.origin === location.origin && /^\/_live\/[^/]+\/[^/]+\//.test(url.pathname) ? url.href : undefined;
}

/** Captured sites are untrusted, so one on the viewer's own origin gets no link: its scripts could act as the viewer. */
export function safeLiveURL(link = ""): string | undefined {
  const url = parse(link);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return url.origin === location.origin ? hostedURL(link) : url.href;
}

/** Where a build that was hosted and not captured can be browsed. */
export function hostedOnlyURL({ liveUrl, counts }: BuildInfo): string | undefined {
  return Object.values(counts).some(Boolean) ? undefined : safeLiveURL(liveUrl);
}

/** Where a subject can be browsed, if its build says. */
export function liveURL({ liveUrl, source }: BuildInfo, id: string): string | undefined {
  const url = parse(safeLiveURL(liveUrl) ?? "");
  if (!url) return undefined;
  if (source === "storybook") {
    url.search = `path=/story/${encodeURIComponent(id)}`;
    return url.href;
  }
  if (source !== "site" || !id.startsWith("/")) return undefined;
  // A file's id is all path. A URL's may go on with the names in its query, whose values are not stored, and a route.
  const [, path = id, route = ""] = /\.html?$/i.test(id) ? [] : (/^([^?#]*)[^#]*(.*)$/s.exec(id) ?? []);
  url.pathname = url.pathname.replace(/\/$/, "") + path.split("/").map(encodeURIComponent).join("/");
  url.hash = route;
  // An id with ".." in it can climb out of a hosted build's path.
  return safeLiveURL(url.href);
}
