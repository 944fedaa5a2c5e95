// Storybook's preview, from 6.5 on: the parts of it that capture relies on.

export type Values = Record<string, unknown>;

export interface Channel {
  on(event: string, listener: (payload: never) => void): void;
  emit(event: string, payload?: unknown): void;
}

export interface Story {
  id: string;
  parameters: Values;
  initialArgs: Values;
  storyGlobals?: Values;
}

export interface Entry {
  id: string;
  title?: string;
  name?: string;
  importPath?: string;
  type?: string;
  subtype?: string;
}

interface Globals {
  globals: Values;
}

interface StoryStore {
  loadStory(which: { storyId: string }): Promise<Story>;
  storyIndex: { entries?: Record<string, Entry>; stories?: Record<string, Entry> };
  /** Called `globals` before 8.3. */
  userGlobals?: Globals;
  globals?: Globals;
  args: { argsByStoryId: Record<string, Values> };
}

export interface Render {
  phase?: string;
  teardown?(options: object): Promise<void>;
}

interface Preview {
  /** Called `storyStore` before 8. */
  storyStoreValue?: StoryStore;
  storyStore: StoryStore;
  currentRender?: Render | undefined;
  currentSelection?: unknown;
  storyRenders?: Render[];
  view: Record<string, (error?: { message?: string }) => void>;
}

const page = window as unknown as { __STORYBOOK_PREVIEW__?: Preview };

export function preview(): Preview {
  if (!page.__STORYBOOK_PREVIEW__) throw new Error("this is not a Storybook of version 6.5 or later");
  return page.__STORYBOOK_PREVIEW__;
}

export const store = () => preview().storyStoreValue ?? preview().storyStore;

export const userGlobals = () => store().userGlobals ?? (store().globals as Globals);

/** Calls back as soon as the channel exists, so that no event is missed. */
export function onChannel(callback: (channel: Channel) => void): void {
  let current: Channel | undefined;
  Object.defineProperty(window, "__STORYBOOK_ADDONS_CHANNEL__", {
    configurable: true,
    get: () => current,
    set(channel: Channel | undefined) {
      if (channel && channel !== current) callback(channel);
      current = channel;
    },
  });
}
