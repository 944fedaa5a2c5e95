import { useEffect } from "preact/hooks";
import { loadIndex } from "../catalog";
import { setTitle } from "../host";
import type { Index, RepoEntry } from "../manifest";
import { adjust, route } from "../route";
import { Link, Search } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { count, matches } from "../wording";
import { buildMatches, BuildSummary } from "./BuildList";
import { resultMatches, ResultRow } from "./ResultRow";

const rowsPerCard = 3;

export function Home() {
  const { value, problem } = useLoad("index", loadIndex);
  useEffect(() => setTitle("Repositories"), []);
  return <Frame>{problem ? <Notice {...problem} /> : value ? <Repos index={value} /> : <Loading>Reading the index</Loading>}</Frame>;
}

export function NoBuilds() {
  return <Notice icon="image" title="No builds yet" advice="Capture a built Storybook, a site or a folder of PNGs, then reload." command="onionskin capture storybook-static" />;
}

function Repos({ index }: { index: Index }) {
  if (index.repos.length === 0) return <NoBuilds />;
  const { q } = route.value;
  const latest = (repo: RepoEntry) => Date.parse(repo.builds[0]?.createdAt ?? "") || 0;
  const repos = index.repos
    .map((repo) => ({
      ...repo,
      builds: repo.builds.filter((build) => buildMatches(q, build)),
      results: repo.results.filter((result) => resultMatches(q, repo.name, result)),
    }))
    .filter((repo) => repo.builds.length + repo.results.length > 0 || matches(q, repo.name))
    .toSorted((a, b) => latest(b) - latest(a));
  return (
    <div class="page">
      <header class="page-header">
        <div>
          <h1>Repositories</h1>
          <p>Builds and comparisons of the last {count(index.windowDays, "day")}. Open a repository for older ones.</p>
        </div>
        <Search main label="Repository, branch, title or author" value={q} onChange={(text) => adjust({ q: text })} />
      </header>
      {repos.length === 0 && <p class="no-match">Nothing recent matches “{q}”.</p>}
      <div class="cards">{repos.map((repo) => <RepoCard key={repo.dir} repo={repo} />)}</div>
    </div>
  );
}

function RepoCard({ repo: { name, builds, results } }: { repo: RepoEntry }) {
  return (
    <section class="card">
      <Link class="row card-title" to={{ r: name }}>
        <h2>{name}</h2>
        <small>{count(builds.length, "recent build")}</small>
        <Icon name="right" />
      </Link>
      {results.slice(0, rowsPerCard).map((result) => <ResultRow key={result.id} repo={name} result={result} />)}
      {builds.slice(0, rowsPerCard).map((build) => (
        <Link key={build.id} class="row" to={{ r: name, b: build.id }}><BuildSummary build={build} /></Link>
      ))}
    </section>
  );
}
