import { useState } from "preact/hooks";
import { BuildList } from "../browse/BuildList";
import { refOf } from "../browse/choice";
import { RepoSelect } from "../browse/RepoSelect";
import { loadRepo } from "../catalog";
import type { BuildInfo } from "../manifest";
import { go, route } from "../route";
import { ActionButton, Dialog, Link } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { ago, buildName, shortCommit } from "../wording";

/** Names the builds on show, and changes them. The builds are unknown until their refs are resolved. */
export function BuildBar({ repo, base, head }: { repo: string; base: BuildInfo | undefined; head: BuildInfo | undefined }) {
  const { a, b, build } = route.value;
  if (build) {
    return (
      <div class="build-bar">
        <BuildButton repo={repo} side="Build" parameter="build" build={head} />
        {head && <Link class="button" to={{ r: head.repo, b: head.id }}>Compare</Link>}
      </div>
    );
  }
  return (
    <div class="build-bar">
      <BuildButton repo={repo} side="Base" parameter="a" build={base} />
      <ActionButton action="swap" icon="swap" run={() => go({ ...route.value, a: b, b: a, type: undefined, show: undefined, group: undefined })} />
      <BuildButton repo={repo} side="Head" parameter="b" build={head} />
    </div>
  );
}

interface BuildButtonProps {
  repo: string;
  side: string;
  parameter: "a" | "b" | "build";
  build: BuildInfo | undefined;
}

function BuildButton({ repo, side, parameter, build }: BuildButtonProps) {
  const [open, setOpen] = useState(false);
  const choose = (chosen: BuildInfo) => {
    setOpen(false);
    go({ ...route.value, [parameter]: refOf(chosen, repo), id: undefined, key: undefined, type: undefined, show: undefined, group: undefined });
  };
  return (
    <>
      <button type="button" class="button build-button" aria-haspopup="dialog" title={build?.subject} onClick={() => setOpen(true)}>
        <small>{side}</small>
        <strong>{build ? refOf({ repo: build.repo, id: buildName(build) }, repo) : route.value[parameter]}</strong>
        {build && <small class="roomy">{build.commit && `${shortCommit(build.commit)} · `}<time dateTime={build.createdAt}>{ago(build.createdAt)}</time></small>}
        <Icon name="down" />
      </button>
      {open && (
        <Dialog title={parameter === "build" ? side : `${side} build`} onClose={() => setOpen(false)}>
          <Builds home={build?.repo ?? repo} current={build?.id} onChoose={choose} />
        </Dialog>
      )}
    </>
  );
}

function Builds({ home, current, onChoose }: { home: string; current: string | undefined; onChoose: (build: BuildInfo) => void }) {
  const [repo, setRepo] = useState(home);
  const { value, problem } = useLoad(repo, () => loadRepo(repo));
  const [selected, setSelected] = useState(current);
  return (
    <>
      <RepoSelect label="Repository" repo={repo} onChange={setRepo} />
      {problem && <Notice {...problem} />}
      {!value && !problem && <Loading>Reading the builds</Loading>}
      {value && <BuildList focused={repo === home} label="Builds" builds={value.builds} selected={selected} onSelect={({ id }) => setSelected(id)} onChoose={onChoose} />}
    </>
  );
}
