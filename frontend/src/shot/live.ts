import type { BuildInfo } from "../manifest";

/**
 * Where a subject can be browsed, if its build says. Captured sites are untrusted, so one on the
 * viewer's own origin gets no link: its scripts could act as the viewer.
 */
export function liveURL({ liveUrl = "", source }: BuildInfo, id: string): string | undefined {
  let url: URL;
  try {
    url = new URL(liveUrl);
  } catch {
    return undefined;
  }
  if (!/^https?:$/.test(url.protocol) || url.origin === location.origin) return undefined;
  if (source === "storybook") {
    url.search = `path=/story/${encodeURIComponent(id)}`;
    return url.href;
  }
  if (source !== "site" || !id.startsWith("/")) return undefined;
  // A file's id is all path. A URL's may go on with the names in its query, whose values are not stored, and a route.
  const [, path = id, route = ""] = /\.html?$/i.test(id) ? [] : (/^([^?#]*)[^#]*(.*)$/s.exec(id) ?? []);
  url.pathname = url.pathname.replace(/\/$/, "") + path.split("/").map(encodeURIComponent).join("/");
  url.hash = route;
  return url.href;
}
