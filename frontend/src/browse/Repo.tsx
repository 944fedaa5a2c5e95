import { useEffect, useState } from "preact/hooks";
import { loadRepo } from "../catalog";
import { setTitle } from "../host";
import type { BuildInfo, RepoListing } from "../manifest";
import { route } from "../route";
import { Link } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { buildName } from "../wording";
import { BuildList } from "./BuildList";
import { NoBuilds } from "./Home";
import { ResultRow } from "./ResultRow";

const recentResults = 20;

export function Repo({ name }: { name: string }) {
  const { value, problem } = useLoad(name, () => loadRepo(name));
  useEffect(() => setTitle(name), [name]);
  return (
    <Frame repo={name}>
      {problem && <Notice {...problem}><Link class="button" to={{}}>All repositories</Link></Notice>}
      {value ? <Choice repo={value} /> : !problem && <Loading>Reading the builds</Loading>}
    </Frame>
  );
}

function Choice({ repo: { name, builds, results, standing } }: { repo: RepoListing }) {
  const byID = (id: string | undefined) => builds.find((build) => build.id === id);
  const [head = builds[0], setHead] = useState(byID(route.value.b));
  const [chosenBase, setBase] = useState(byID(route.value.a));
  if (!head) return <NoBuilds />;
  const base = chosenBase ?? suggestedBase(builds, standing, head);
  return (
    <div class="page">
      <header class="page-header">
        <div>
          <h1>Compare two builds</h1>
          <p>{builds.length > 1 ? "Pick the build to start from, and the build to hold against it." : "There is only one build so far. Capture another to see what changes."}</p>
        </div>
        <Link class="button primary" to={{ r: name, a: base.id, b: head.id }}>
          <span>Compare {buildName(base)} with {buildName(head)}</span>
          <Icon name="right" />
        </Link>
      </header>
      <div class="cards">
        <section class="card picker">
          <h2>Base <small>how it looked</small></h2>
          <BuildList label="Base build" builds={builds} selected={base.id} onSelect={setBase} onChoose={setBase} />
        </section>
        <section class="card picker">
          <h2>Head <small>how it looks now</small></h2>
          <BuildList label="Head build" builds={builds} selected={head.id} onSelect={setHead} onChoose={setHead} />
        </section>
      </div>
      {results.length > 0 && (
        <section class="card">
          <div class="row card-title"><h2>Recent comparisons</h2></div>
          {results.slice(0, recentResults).map((result) => <ResultRow key={result.id} repo={name} result={result} />)}
        </section>
      )}
    </div>
  );
}

/** The default branch's newest standing build, else the last one before the head, unfiltered if possible. */
function suggestedBase(builds: BuildInfo[], standing: string[], head: BuildInfo): BuildInfo {
  const project = builds.filter((build) => build.project === head.project);
  const earlier = project.slice(project.indexOf(head) + 1);
  const onDefault = (build: BuildInfo) => build.branch === (head.defaultBranch ?? build.defaultBranch) && !!build.branch && standing.includes(build.id);
  // A build of the default branch is held against its past, not its future.
  const candidates = onDefault(head) ? earlier : project;
  return candidates.find(onDefault) ?? earlier.find((build) => !build.filtered) ?? earlier[0] ?? head;
}
