import { useEffect } from "preact/hooks";
import { loadIndex } from "../catalog";
import { captureCommand, setTitle } from "../host";
import type { BuildInfo, Index, RepoEntry } from "../manifest";
import { adjust, route } from "../route";
import { hostedOnlyURL } from "../shot/live";
import { Link, Search } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { count, matches } from "../wording";
import { buildMatches, BuildSummary } from "./BuildList";
import { latestResults, resultMatches, ResultRow } from "./ResultRow";
import { Rows, useRowKeys } from "./Rows";

export function Home() {
  const { value, problem } = useLoad("index", loadIndex);
  useEffect(() => setTitle("Repositories"), []);
  return <Frame>{problem ? <Notice {...problem} /> : value ? <Repos index={value} /> : <Loading>Reading the index</Loading>}</Frame>;
}

export function NoBuilds() {
  return <Notice icon="image" title="No builds yet" advice="Capture a built Storybook, a site or a folder of PNGs, then reload." command={captureCommand("storybook-static")} />;
}

function timeOf(item: { createdAt: string } | undefined): number {
  return item ? Date.parse(item.createdAt) : 0;
}

function Repos({ index }: { index: Index }) {
  useRowKeys();
  if (index.repos.length === 0) return <NoBuilds />;
  const { q } = route.value;
  const results = index.repos
    .flatMap(({ name, results: all }) => latestResults(all.filter((result) => resultMatches(q, name, result))).map((result) => ({ repo: name, result })))
    .toSorted((a, b) => timeOf(b.result) - timeOf(a.result));
  const repos = index.repos
    .map((repo) => ({ ...repo, builds: repo.builds.filter((build) => buildMatches(q, build)) }))
    .filter((repo) => repo.builds.length > 0 || matches(q, repo.name))
    .toSorted((a, b) => timeOf(b.builds[0]) - timeOf(a.builds[0]));
  const heading = results.every(({ result }) => result.pull) ? "Pull requests" : "Comparisons";
  return (
    <div class="page">
      <header class="page-header">
        <div>
          <h1>Repositories</h1>
          <p>Pull requests and builds of the last {count(index.windowDays, "day")}. Open a repository for older ones.</p>
        </div>
        <Search main label="Title, author, owner, branch or repository" value={q} onChange={(text) => adjust({ q: text })} />
      </header>
      {repos.length + results.length === 0 && <p class="no-match">Nothing recent matches “{q}”.</p>}
      {results.length > 0 && (
        <section class="card" aria-label={heading}>
          <div class="row card-title"><h2>{heading}</h2></div>
          <Rows items={results} first={6} render={({ repo, result }) => <ResultRow key={`${repo}@${result.id}`} withRepo repo={repo} result={result} />} />
        </section>
      )}
      <div class="cards">{repos.map((repo) => <RepoCard key={repo.dir} repo={repo} />)}</div>
    </div>
  );
}

function RepoCard({ repo: { name, builds } }: { repo: RepoEntry }) {
  const row = (build: BuildInfo) => <Link key={build.id} class="row" to={{ r: name, [hostedOnlyURL(build) ? "build" : "b"]: build.id }}><BuildSummary build={build} /></Link>;
  return (
    <section class="card">
      <Link class="row card-title" to={{ r: name }}>
        <h2>{name}</h2>
        <small>{count(builds.length, "recent build")}</small>
        <Icon name="right" />
      </Link>
      <Rows items={builds} first={3} render={row} />
    </section>
  );
}
