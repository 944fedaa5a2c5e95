import { useEffect } from "preact/hooks";
import { loadRepo } from "../catalog";
import { Flakiest } from "../history/Flakiest";
import { setTitle } from "../host";
import type { BuildInfo, RepoListing } from "../manifest";
import { adjust, go, route } from "../route";
import { ActionButton, Link, Search } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { type Loaded, Loading, Notice, useLoad } from "../ui/states";
import { buildName, count } from "../wording";
import { BuildList } from "./BuildList";
import { type Choice, choiceOf, refOf, suggestedBase } from "./choice";
import { NoBuilds } from "./Home";
import { RepoSelect } from "./RepoSelect";
import { resultMatches, ResultRow } from "./ResultRow";
import { Rows, useRowKeys } from "./Rows";

export function Repo({ name }: { name: string }) {
  const { value, problem } = useLoad(name, () => loadRepo(name));
  useEffect(() => setTitle(name), [name]);
  return (
    <Frame repo={name}>
      {problem && <Notice {...problem}><Link class="button" to={{}}>All repositories</Link></Notice>}
      {!value && !problem && <Loading>Reading the builds</Loading>}
      {value && (
        <>
          <Unreadable repo={value} />
          {value.builds.length === 0 ? <NoBuilds /> : <div class="page"><Picker home={value} /><Results repo={value} /><Flakiest repo={name} /></div>}
        </>
      )}
    </Frame>
  );
}

function useListing(name: string, home: RepoListing): Loaded<RepoListing> {
  const other = useLoad(name, async () => (name === home.name ? home : loadRepo(name)));
  return name === home.name ? { value: home } : other;
}

function Picker({ home }: { home: RepoListing }) {
  const a = choiceOf(route.value.a, home.name);
  const b = choiceOf(route.value.b, home.name);
  const bases = useListing(a.repo, home);
  const heads = useListing(b.repo, home);
  const head = heads.value?.builds.find(({ id }) => id === b.id) ?? heads.value?.builds[0];
  const base = bases.value && (bases.value.builds.find(({ id }) => id === a.id) ?? suggestedBase(bases.value, head));
  const pick = (sides: Partial<Record<"a" | "b", Choice>>) =>
    adjust({ layout: "pick", ...Object.fromEntries(Object.entries(sides).map(([side, choice]) => [side, refOf(choice, home.name)])) });
  const comparison = base && head && { r: head.repo, a: refOf(base, head.repo), b: head.id };
  const name = (build: BuildInfo) => refOf({ repo: build.repo, id: buildName(build) }, home.name);
  return (
    <>
      <header class="page-header">
        <div>
          <h1>Compare two builds</h1>
          <p>{home.builds.length > 1 ? "Pick the build to start from, and the build to hold against it." : "There is only one build so far. Capture another to see what changes."}</p>
        </div>
        {comparison && (
          <div class="page-actions">
            <ActionButton action="swap" icon="swap" run={() => pick({ a: head, b: base })} />
            <Link class="button primary" to={comparison}>
              <span>Compare {name(base)} with {name(head)}</span>
              <Icon name="right" />
            </Link>
          </div>
        )}
      </header>
      <div class="cards" onKeyDown={(event) => event.key === "Enter" && (event.target as Element).matches(".listbox") && comparison && go(comparison)}>
        <Side side="Base" hint="how it looked" repo={a.repo} listing={bases} build={base} onPick={(choice) => pick({ a: choice })} />
        <Side side="Head" hint="how it looks now" repo={b.repo} listing={heads} build={head} onPick={(choice) => pick({ b: choice })} />
      </div>
    </>
  );
}

interface SideProps {
  side: string;
  hint: string;
  repo: string;
  listing: Loaded<RepoListing>;
  build: BuildInfo | undefined;
  onPick: (choice: Choice) => void;
}

function Side({ side, hint, repo, listing: { value, problem }, build, onPick }: SideProps) {
  return (
    <section class="card picker" aria-label={side}>
      <header>
        <h2>{side} <small>{hint}</small></h2>
        <RepoSelect label={`${side} repository`} repo={repo} onChange={(name) => onPick({ repo: name })} />
      </header>
      {problem && <Notice {...problem} />}
      {value ? <BuildList label={`${side} build`} builds={value.builds} selected={build?.id} onSelect={onPick} onChoose={onPick} /> : !problem && <Loading>Reading the builds</Loading>}
      {build && <Link class="row more" to={{ r: repo, build: build.id, layout: "grid" }}><Icon name="grid" /><span>Browse {buildName(build)}</span></Link>}
    </section>
  );
}

function Results({ repo: { name, results } }: { repo: RepoListing }) {
  useRowKeys();
  if (results.length === 0) return null;
  const { q } = route.value;
  const found = results.filter((result) => resultMatches(q, name, result));
  return (
    <section class="card" aria-label="Comparisons">
      <div class="row card-title">
        <h2>Comparisons</h2>
        <Search main label="Title, author, owner or branch" value={q} onChange={(text) => adjust({ q: text })} />
      </div>
      {found.length === 0 && <p class="no-match">No comparison matches “{q}”.</p>}
      <Rows items={found} first={10} render={(result) => <ResultRow key={result.id} repo={name} result={result} />} />
    </section>
  );
}

function Unreadable({ repo: { unreadable } }: { repo: RepoListing }) {
  if (!unreadable) return null;
  return (
    <details class="banner unreadable" data-status="failed">
      <summary>{count(unreadable.length, "stored object")} could not be read, so the lists leave something out. Upgrade Onionskin, or delete what is damaged.</summary>
      <ul>{unreadable.map(({ key, error }) => <li key={key}><code>{key}</code>: {error}</li>)}</ul>
    </details>
  );
}
