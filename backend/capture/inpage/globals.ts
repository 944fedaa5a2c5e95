// What stories do to the window and its kin: replace a part of the platform, or leave data there.

const globals = window as unknown as Record<string, unknown>;
/** The platform's own names, and the constructors that tests like to replace. */
const PLATFORM = [...Object.keys(window), "XMLHttpRequest", "WebSocket", "Date", "Intl", "ResizeObserver", "IntersectionObserver"];
const platformNames = new Set(PLATFORM);

/** A list that changes when anything of the platform is replaced or shadowed. */
export function platform(): unknown[] {
  const implementations = PLATFORM.map((name) => {
    const property = Object.getOwnPropertyDescriptor(window, name);
    return property?.get ?? property?.value;
  });
  // Storybook's user events put a clipboard there for every story.
  const shadowing = [navigator, screen, document].flatMap((object) =>
    Object.getOwnPropertyNames(object).filter((name) => name !== "clipboard" && name in Object.getPrototypeOf(object)),
  );
  return [...implementations, Math.random, Date.now, shadowing.join()];
}

/** Libraries keep functions and instances on the window, and do not expect them to go. */
function isData(value: unknown, depth = 0): boolean {
  if (Object(value) !== value) return true;
  const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return plain && depth < 3 && Object.values(value as object).every((inner) => isData(inner, depth + 1));
}

/** The globals that scripts have added. */
export function ownGlobals(): Map<string, unknown> {
  const names = Object.keys(window).filter((name) => !platformNames.has(name));
  return new Map(names.map((name) => [name, Object.getOwnPropertyDescriptor(window, name)?.value]));
}

/** The names of the data that differs from `before`. */
export function changedData(before: Map<string, unknown>, after = ownGlobals()): string[] {
  return [...after].filter(([name, value]) => !Object.is(before.get(name), value) && isData(value)).map(([name]) => name);
}

export function restoreGlobals(to: Map<string, unknown>): void {
  for (const name of changedData(to)) {
    if (to.has(name)) Reflect.set(globals, name, to.get(name));
    else Reflect.deleteProperty(globals, name);
  }
}
