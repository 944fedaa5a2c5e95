import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { desktop, host } from "../host";
import { go, href, type Route } from "../route";
import { type Action, shortcuts, tooltip, useShortcuts } from "../shortcuts";
import { Icon, type IconName } from "./Icon";

export function Link({ to, ...rest }: { to: Route; class?: string; children: ComponentChildren }) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={href(to)} onClick={follow} {...rest} />;
}

/** A link to a stored URL. Anyone who can capture writes those, so only http and https are links. */
export function StoredLink({ url = "", button, children }: { url: string | undefined; button?: boolean; children: ComponentChildren }) {
  if (!/^https?:\/\//i.test(url)) return <span>{children}</span>;
  const leaveWebview = (event: MouseEvent) => {
    if (host !== "desktop") return;
    event.preventDefault();
    void desktop().Browse(url);
  };
  return (
    <a class={button ? "button" : "external"} href={url} target="_blank" rel="noreferrer" onClick={leaveWebview}>
      {children}
      <Icon name="external" />
    </a>
  );
}

interface ActionButtonProps {
  action: Action;
  icon: IconName;
  run: () => void;
  pressed?: boolean;
  disabled?: boolean;
  /** Shows the action's name beside its icon. */
  named?: boolean;
}

/** A button that also answers to its action's shortcut. */
export function ActionButton({ action, icon, run, pressed, disabled, named }: ActionButtonProps) {
  useShortcuts(disabled ? {} : { [action]: run });
  const { help } = shortcuts[action];
  return (
    <button type="button" class="tool" data-action={action} title={tooltip(action)} aria-label={help} aria-pressed={pressed} disabled={disabled} onClick={run}>
      <Icon name={icon} />
      {named && <span class="tool-name">{help}</span>}
    </button>
  );
}

interface SearchProps {
  label: string;
  value: string | undefined;
  onChange: (value: string) => void;
  /** Makes this the field that the search shortcut goes to. */
  main?: boolean;
  focused?: boolean | undefined;
}

export function Search({ label, value = "", onChange, main, focused }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts(main ? { search: () => input.current?.select() } : {});
  useLayoutEffect(() => void (focused && input.current?.focus()), [focused]);
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => main && ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
      />
      {main && <kbd aria-hidden="true">{shortcuts.search.label}</kbd>}
    </label>
  );
}

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onClick={(event) => event.target === dialog.current && close()}>
      <header>
        <h2>{title}</h2>
        <button type="button" class="tool" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {children}
    </dialog>
  );
}

interface SelectProps {
  label: string;
  value: string | undefined;
  /** Each option's value and name. The empty value stands for no choice. */
  options: (readonly [string, string])[];
  onChange: (value: string) => void;
}

export function Select({ label, value = "", options, onChange }: SelectProps) {
  return (
    <span class="select">
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, name]) => <option key={option} value={option}>{name}</option>)}
      </select>
      <Icon name="down" />
    </span>
  );
}
