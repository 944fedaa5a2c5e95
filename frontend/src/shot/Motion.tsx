import { useState } from "preact/hooks";
import type { Inspection } from "../review/inspection";
import { objectURL } from "../store";
import { Notice } from "../ui/states";
import { PlayButton, playing } from "./modeControls";

/** The GIFs of a shot that was recorded in motion. They are for looking at, and never compared. */
export function Motion({ inspection: { base, head } }: { inspection: Inspection }) {
  return (
    <>
      <div class="stage">
        <div class="panes">
          {base && <Film label="Base" keys={base.motionKeys} />}
          {head && <Film label="Head" keys={head.motionKeys} />}
        </div>
      </div>
      <div class="dock">
        <div class="dock-group"><PlayButton /></div>
        <small class="dock-group">Motion is recorded for review, and is not compared.</small>
      </div>
    </>
  );
}

function Film({ label, keys }: { label: string; keys: string[] | undefined }) {
  const [failures, setFailures] = useState(0);
  const key = keys?.[failures];
  return (
    <figure class="pane">
      <figcaption>{label}</figcaption>
      <div class="film">
        {!keys ? (
          <small>No motion was recorded.</small>
        ) : !key ? (
          <Notice title="The recording cannot be read" detail={keys[0]} advice="It may have been deleted with an old build. Capture that build again." />
        ) : playing.value ? (
          <img src={objectURL(key)} alt={`${label} in motion`} onError={() => setFailures(failures + 1)} />
        ) : (
          <button type="button" class="button" onClick={() => (playing.value = true)}>Play the recording</button>
        )}
      </div>
    </figure>
  );
}
