// Stylesheets and custom elements cannot be taken back, since the libraries that added them would
// not add them again. They stay, and a story that they could touch is shot in a new page.

import { digest } from "./digest";
import { type Realm, wrap } from "./native";
import { queryAll, styleOf } from "./roots";

// These libraries scope their rules by generated names, or remove them when they no longer apply.
const SELF_MANAGED = `[data-emotion], [data-styled], [data-jss], [data-css-hash], [data-make-styles-bucket],
  [ng-app-id], #_goober, [id^=svelte-], [id^=addon-]`;

const defined: string[] = [];

export function watchDefinitions(realm: Realm): void {
  wrap(realm.CustomElementRegistry.prototype, "define", (call, _, [name]) => {
    call();
    defined.push(CSS.escape(name));
  });
}

function rulesOf(sheet: CSSStyleSheet | null): CSSRule[] | undefined {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    return undefined;
  }
}

function sheets(): CSSStyleSheet[] {
  const owned = [...document.styleSheets].filter(({ ownerNode }) => !(ownerNode as Element).matches(SELF_MANAGED));
  return [...owned, ...document.adoptedStyleSheets];
}

/** How many rules each stylesheet has. One from another origin counts as one. */
export type SheetSizes = Map<CSSStyleSheet, number>;

export function sheetSizes(): SheetSizes {
  return new Map(
    sheets().map((sheet) => {
      try {
        return [sheet, sheet.cssRules.length];
      } catch {
        return [sheet, 1];
      }
    }),
  );
}

/** Stylesheets that are new since `before`. */
export function addedSheets(before: SheetSizes, after = sheetSizes()): CSSStyleSheet[] {
  return [...after.keys()].filter((sheet) => !before.has(sheet));
}

/** Whether a stylesheet of `before` has since been removed or edited. */
export function sheetsAltered(before: SheetSizes, after = sheetSizes()): boolean {
  return [...before].some(([sheet, size]) => after.get(sheet) !== size);
}

const fingerprints = new WeakMap<CSSStyleSheet, number | undefined>();

/** Identifies a stylesheet that touches only elements that ask for it, as an icon library's does. */
export function scopedFingerprint(sheet: CSSStyleSheet): number | undefined {
  if (!fingerprints.has(sheet)) {
    const rules = rulesOf(sheet);
    const text = rules?.every(isScoped) && rules.map((rule) => rule.cssText).join("");
    fingerprints.set(sheet, text ? digest(new TextEncoder().encode(text)) : undefined);
  }
  return fingerprints.get(sheet);
}

function isScoped(rule: CSSRule): boolean {
  if (rule instanceof CSSStyleRule) {
    return rule.selectorText.split(",").every((selector) => /[.#[]/.test(selector)) || [...rule.style].every((name) => name.startsWith("--"));
  }
  return rule instanceof CSSGroupingRule ? [...rule.cssRules].every(isScoped) : !(rule instanceof CSSImportRule);
}

export const definitions = () => [...defined];

function usesFont(family: string): boolean {
  const name = family.replaceAll('"', "").toLowerCase();
  return queryAll("body, body *, :host *").some((element) => styleOf(element).fontFamily.toLowerCase().includes(name));
}

function ruleApplies(rule: CSSRule, fonts: Set<string>): boolean {
  if (rule instanceof CSSStyleRule) {
    try {
      return document.querySelector(rule.selectorText.replaceAll(/::[\w-]+(\([^)]*\))?/g, ":is(*)")) !== null;
    } catch {
      return true;
    }
  }
  if (rule instanceof CSSFontFaceRule) {
    fonts.add(rule.style.getPropertyValue("font-family"));
    return false;
  }
  if (rule instanceof CSSImportRule) return rulesOf(rule.styleSheet)?.some((inner) => ruleApplies(inner, fonts)) ?? true;
  if (rule instanceof CSSConditionRule) return [...rule.cssRules].some((inner) => ruleApplies(inner, fonts));
  return !(rule instanceof CSSKeyframesRule);
}

/** Whether any of these stylesheets or custom elements has a bearing on the page as it is now. */
export function applies(suspects: CSSStyleSheet[], elements: string[]): boolean {
  if (elements.length > 0 && queryAll(elements.join()).length > 0) return true;
  const fonts = new Set<string>();
  const present = suspects.filter((sheet) => sheet.ownerNode?.isConnected ?? document.adoptedStyleSheets.includes(sheet));
  return present.some((sheet) => rulesOf(sheet)?.some((rule) => ruleApplies(rule, fonts)) ?? true) || [...fonts].some(usesFont);
}
