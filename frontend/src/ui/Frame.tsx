import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { atStart, commands, storeName } from "../desktop/state";
import { assetURL, host } from "../host";
import { ServerTools } from "../server/Account";
import { shortcuts } from "../shortcuts";
import { remoteStore } from "../store";
import { switchTheme } from "../theme";
import { ActionButton, Dialog, Link } from "./controls";
import { Icon } from "./Icon";

interface FrameProps {
  repo?: string | undefined;
  /** The screen's own controls in the top bar. */
  bar?: ComponentChildren;
  children: ComponentChildren;
}

/** The top bar and the page below it, shared by every screen. */
export function Frame({ repo, bar, children }: FrameProps) {
  const [help, setHelp] = useState(false);
  return (
    <>
      <header class="topbar">
        <nav aria-label="Breadcrumb">
          <Link to={{}} class="brand">
            <img src={assetURL("icon.svg")} alt="" />
            Onionskin
          </Link>
          {remoteStore && <span class="crumb" title="The store that this link names">{remoteStore}</span>}
          {repo && <Link to={{ r: repo }} class="crumb">{repo}</Link>}
        </nav>
        {bar}
        <div class="topbar-tools">
          {host === "desktop" && !atStart.value && (
            <button type="button" class="tool" aria-label="Open another store" title={`${storeName.value}\nOpen another store`} onClick={commands.start}>
              <Icon name="folder" />
            </button>
          )}
          {host === "server" && <ServerTools />}
          <ActionButton action="theme" icon="theme" run={switchTheme} />
          <ActionButton action="help" icon="keyboard" run={() => setHelp(true)} />
        </div>
      </header>
      <main>{children}</main>
      {help && (
        <Dialog title={shortcuts.help.help} onClose={() => setHelp(false)}>
          <dl class="shortcuts">
            {Object.values(shortcuts).map((shortcut) => (
              <div key={shortcut.label}>
                <dt>{shortcut.help}</dt>
                <dd><kbd>{shortcut.label}</kbd></dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
