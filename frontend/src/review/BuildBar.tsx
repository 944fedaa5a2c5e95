import { useState } from "preact/hooks";
import { BuildList } from "../browse/BuildList";
import { loadRepo } from "../catalog";
import type { BuildInfo } from "../manifest";
import { go, route } from "../route";
import { ActionButton, Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { ago, buildName, dotted, shortCommit } from "../wording";

/** Names the two builds, and changes either. The builds are unknown until their refs are resolved. */
export function BuildBar({ repo, base, head }: { repo: string; base: BuildInfo | undefined; head: BuildInfo | undefined }) {
  const { a, b } = route.value;
  return (
    <div class="build-bar">
      <BuildButton repo={repo} side="Base" parameter="a" build={base} />
      <ActionButton action="swap" icon="swap" run={() => go({ ...route.value, a: b, b: a, type: undefined, show: undefined })} />
      <BuildButton repo={repo} side="Head" parameter="b" build={head} />
    </div>
  );
}

interface BuildButtonProps {
  repo: string;
  side: string;
  parameter: "a" | "b";
  build: BuildInfo | undefined;
}

function BuildButton({ repo, side, parameter, build }: BuildButtonProps) {
  const [open, setOpen] = useState(false);
  const choose = ({ id }: BuildInfo) => {
    setOpen(false);
    go({ ...route.value, [parameter]: id, id: undefined, key: undefined, type: undefined, show: undefined });
  };
  return (
    <>
      <button type="button" class="button build-button" aria-haspopup="dialog" title={build?.subject} onClick={() => setOpen(true)}>
        <small>{side}</small>
        <strong>{build ? buildName(build) : route.value[parameter]}</strong>
        {build && <small class="roomy">{dotted(build.repo !== repo && build.repo, shortCommit(build.commit), ago(build.createdAt))}</small>}
        <Icon name="down" />
      </button>
      {open && (
        <Dialog title={`${side} build`} onClose={() => setOpen(false)}>
          <Builds repo={repo} current={build?.id} onChoose={choose} />
        </Dialog>
      )}
    </>
  );
}

function Builds({ repo, current, onChoose }: { repo: string; current: string | undefined; onChoose: (build: BuildInfo) => void }) {
  const { value, problem } = useLoad(repo, () => loadRepo(repo));
  const [selected, setSelected] = useState(current);
  if (problem) return <Notice {...problem} />;
  if (!value) return <Loading>Reading the builds</Loading>;
  return <BuildList focused label="Builds" builds={value.builds} selected={selected} onSelect={({ id }) => setSelected(id)} onChoose={onChoose} />;
}
