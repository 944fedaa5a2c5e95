import { useEffect } from "preact/hooks";
import { setTitle } from "../host";
import type { Shot } from "../manifest";
import { adjust, go, route } from "../route";
import { Link, Select } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { count, dotted, number, shotTitle, variantName } from "../wording";
import { Filmstrip } from "./Filmstrip";
import type { BuildWindow, Trail } from "./protocol";
import { StabilityCard } from "./StabilityCard";
import { Tracing } from "./tracing";

const buildsPerPress = 100;

/** A shot's changes along a branch, and its stability. */
export function History({ repo, name }: { repo: string; name: string }) {
  const { project = "", branch, through, limit } = route.value;
  const query = { project, branch, through, limit: /^\d{1,6}$/.test(limit ?? "") ? Number(limit) : undefined };
  const { value, problem } = useLoad(JSON.stringify([repo, name, query]), (signal) => Tracing.open(repo, name, query, signal));
  useEffect(() => setTitle(`History of ${name}`, repo), [name, repo]);
  const fault = problem ?? value?.progress.value.problem;
  return (
    <Frame repo={repo}>
      {fault && <Notice {...fault}><Link class="button" to={{ r: repo }}>Pick builds</Link></Notice>}
      {!fault && (value ? <Traced repo={repo} name={name} tracing={value} /> : <Loading>Reading the builds</Loading>)}
    </Frame>
  );
}

function anyShot({ shots }: Trail): Shot | undefined {
  return shots.find((shot) => shot?.imageKeys) ?? shots.find(Boolean) ?? undefined;
}

function Traced({ repo, name, tracing: { window, progress } }: { repo: string; name: string; tracing: Tracing }) {
  const { readings, trails } = progress.value;
  const link = route.value;
  const done = readings.length === window.builds.length;
  const trail = link.key ? trails.find(({ key }) => key === link.key) : trails[0];
  const shot = trail && anyShot(trail);
  const shots = new Map(readings.map(({ id }, position) => [id, trail?.shots[position] ?? undefined]));
  const place = { r: repo, id: shot?.id ?? name, key: trail?.key ?? name };
  const unread = readings.filter(({ error }) => error);
  const variants = trails.map((other) => [other.key, variantName(anyShot(other) ?? { id: name }) || other.key] as const);
  return (
    <div class="page history">
      <header class="page-header">
        <div>
          <h1>{shot ? shotTitle(shot) : name}</h1>
          <p>{dotted("History", window.project, trails.length === 1 && shot && variantName(shot), window.through && `through build ${window.through}`)}</p>
        </div>
        <div class="page-actions">
          {(trails.length > 1 || (!trail && trails.length > 0)) && <Select label="Variant" value={trail?.key} options={variants} onChange={(key) => adjust({ key })} />}
          <Branches window={window} />
        </div>
      </header>
      {link.through && !window.through && <p class="banner" data-status="changed" role="note"><Icon name="alert" />The link ends at build {link.through}, which is not listed. These are the latest builds.</p>}
      {unread.length > 0 && (
        <details class="banner unreadable" data-status="failed">
          <summary>{count(unread.length, "build")} could not be read, so a change may be missing or be shown at a later commit.</summary>
          <ul>{unread.map(({ id, error }) => <li key={id}><code>{id}</code>: {error}</li>)}</ul>
        </details>
      )}
      {!trail && done && <Notice icon="search" title="These builds have no such shot" detail={link.key ?? name} advice="It may have been renamed, or be on another branch." />}
      {trail && <Filmstrip key={trail.key} place={place} trail={trail} shots={shots} />}
      <Extent window={window} read={readings.length} />
      {trail && (done || readings.length >= trail.stability.maxBuilds) && <StabilityCard place={place} stability={trail.stability} shots={shots} />}
    </div>
  );
}

function Branches({ window: { branch, branches, through, project } }: { window: BuildWindow }) {
  const follow = (name: string) => go({ ...route.value, project, branch: name, through: undefined, limit: undefined });
  // A link cannot name the lack of a branch.
  const named = branches.filter((name) => name || name === branch);
  return (
    <>
      {named.some(Boolean) && <Select label="Branch" value={branch} options={named.map((name) => [name, name || "No branch"] as const)} onChange={follow} />}
      {through && <button type="button" class="button" onClick={() => follow(branch)}>Latest builds</button>}
    </>
  );
}

/** Says how much was read, since a history is only as long as that. */
function Extent({ window: { builds, older }, read }: { window: BuildWindow; read: number }) {
  if (read < builds.length) return <p class="extent" role="status"><span class="spinner" />Reading build {number(read + 1)} of {number(builds.length)}</p>;
  return (
    <p class="extent" role="status">
      Read {count(read, "build")}{older > 0 && `, and not the ${number(older)} before`}.
      {older > 0 && <button type="button" class="button" onClick={() => adjust({ limit: String(read + buildsPerPress) })}>Read {number(Math.min(older, buildsPerPress))} more</button>}
    </p>
  );
}
